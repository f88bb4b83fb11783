// A backend that makes up an output for every head.
#include "output/backend.h"

static GPtrArray *search(const struct backend *backend, [[maybe_unused]] const GPtrArray *held,
                         struct head *heads, size_t count)
{
    for (struct head *head = heads; head < heads + count; head++) {
        g_autoptr(GError) error = nullptr;
        const char *name = head->name ? head->name : backend->default_name;
        if (head->previous)
            head->output = output_ref(head->previous);
        else
            head->output = backend->create(name, &backend->panel, &error);
        if (!head->output)
            head->remark = g_strdup(error->message);
    }
    return g_ptr_array_new();
}

struct backend backend_virtual(struct output *(*create)(const char *name, const struct panel *panel,
                                                        GError **error),
                               const char *default_name, struct panel panel)
{
    return (struct backend){
        .search = search,
        .panel = panel,
        .create = create,
        .default_name = default_name,
    };
}
