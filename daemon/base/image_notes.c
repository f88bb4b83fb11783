#include "base/image_notes.h"

static void link_finish(gpointer link)
{
    g_free(((struct image_link *)link)->path);
}

struct image_notes *image_notes_create(struct digest digest)
{
    struct image_notes *notes = g_atomic_rc_box_new(struct image_notes);
    *notes = (struct image_notes){
        .digest = digest,
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .losses = g_ptr_array_new_with_free_func(g_free),
        .links = g_array_new(FALSE, FALSE, sizeof(struct image_link)),
    };
    g_array_set_clear_func(notes->links, link_finish);
    return notes;
}

struct image_notes *image_notes_ref(struct image_notes *notes)
{
    return notes ? g_atomic_rc_box_acquire(notes) : nullptr;
}

static void image_notes_finish(gpointer data)
{
    struct image_notes *notes = data;
    g_ptr_array_unref(notes->warnings);
    g_ptr_array_unref(notes->losses);
    g_array_unref(notes->links);
}

void image_notes_unref(gpointer notes)
{
    if (notes)
        g_atomic_rc_box_release_full(notes, image_notes_finish);
}
