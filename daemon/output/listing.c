#include "output/listing.h"

#include "output/card.h"
#include "output/modes.h"

static void print_connector(FILE *to, drmModeConnector *connector)
{
    g_autofree char *name = connector_name(connector);
    fprintf(to, "  %s: %s\n", name,
            connector->connection == DRM_MODE_CONNECTED      ? "connected"
            : connector->connection == DRM_MODE_DISCONNECTED ? "not connected"
                                                             : "cannot tell if connected");
    modes_sort(connector->modes, connector->count_modes, &(struct panel){});
    for (int i = 0; i < connector->count_modes; i++) {
        g_autofree char *mode = mode_describe(&connector->modes[i]);
        fprintf(to, "    %s%s%s\n", mode, i == 0 ? " (auto)" : "",
                connector->modes[i].type & DRM_MODE_TYPE_PREFERRED ? " (preferred)" : "");
    }
}

static void print_card(FILE *to, const struct card *card)
{
    drmVersion *version = drmGetVersion(card->fd);
    fprintf(to, "%s: %s%s\n", card->path, version ? version->name : "unknown driver",
            drmIsMaster(card->fd) ? "" : ", in use");
    drmFreeVersion(version);
    g_autoptr(drmModeRes) resources = drmModeGetResources(card->fd);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        g_autoptr(drmModeConnector) connector =
            drmModeGetConnector(card->fd, resources->connectors[i]);
        if (connector)
            print_connector(to, connector);
    }
}

bool listing_print(FILE *to, GError **error)
{
    bool any = false;
    g_auto(GStrv) paths = card_list_paths();
    for (char **path = paths; *path; path++) {
        g_autoptr(GError) trouble = nullptr;
        struct card *card = card_open(*path, &trouble);
        if (card) {
            print_card(to, card);
            card_unref(card);
            any = true;
        } else if (trouble) {
            fprintf(to, "%s\n", trouble->message);
        } else {
            fprintf(to, "%s: cannot drive a display\n", *path);
        }
    }
    return any || fail(error, "there is no card that can drive a display");
}
