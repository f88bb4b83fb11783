// The backend of real cards: finds a connector, a CRTC and a mode for each head.
#include <string.h>
#include <sys/stat.h>

#include "base/spelling.h"
#include "output/backend.h"
#include "output/kms.h"
#include "output/modes.h"

struct connector {
    struct card *card;
    drmModeConnector *drm;
    char *name;
    bool taken;
};

struct search {
    GPtrArray *cards;
    GArray *connectors;
    GArray *routes;  // that heads have taken
    GError *trouble; // with the first card that could not be had
    struct head *heads;
    size_t count;
};

static void connector_finish(gpointer data)
{
    struct connector *connector = data;
    drmModeFreeConnector(connector->drm);
    g_free(connector->name);
}

// A device is a path, or a name under /dev/dri.
static bool is_device(const char *device, dev_t number)
{
    if (!device)
        return true;
    g_autofree char *path = g_canonicalize_filename(device, DRM_DIR_NAME);
    struct stat status;
    return stat(path, &status) == 0 && S_ISCHR(status.st_mode) && status.st_rdev == number;
}

// Fails if the card has been unplugged.
static bool add_card(struct search *search, struct card *card)
{
    g_autoptr(drmModeRes) resources = drmModeGetResources(card->fd);
    if (!resources)
        return false;
    g_ptr_array_add(search->cards, card_ref(card));
    for (int i = 0; i < resources->count_connectors; i++) {
        struct connector connector = {
            .card = card,
            .drm = drmModeGetConnector(card->fd, resources->connectors[i]),
        };
        if (!connector.drm)
            continue;
        connector.name = connector_name(connector.drm);
        g_array_append_val(search->connectors, connector);
    }
    return true;
}

static bool should_open(const struct search *search, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    for (guint i = 0; i < search->cards->len; i++)
        if (((struct card *)search->cards->pdata[i])->number == status.st_rdev)
            return false;
    for (size_t i = 0; i < search->count; i++)
        if (is_device(search->heads[i].device, status.st_rdev))
            return true;
    return false;
}

// A file that was opened while another program was master stays without, so it is closed again.
static void add_cards(struct search *search, const GPtrArray *held)
{
    for (guint i = 0; held && i < held->len; i++)
        add_card(search, held->pdata[i]);
    g_auto(GStrv) paths = card_list_paths();
    for (char **path = paths; *path; path++) {
        GError **error = search->trouble ? nullptr : &search->trouble;
        struct card *card = should_open(search, *path) ? card_open(*path, error) : nullptr;
        if (!card)
            continue;
        if (drmIsMaster(card->fd))
            add_card(search, card);
        else
            error_set(error, "another program holds %s", *path);
        card_unref(card);
    }
}

// Outputs that cannot sense a display, such as composite video, count when they are asked for.
static bool is_connected(const struct connector *connector, bool named)
{
    drmModeConnection state = connector->drm->connection;
    return state == DRM_MODE_CONNECTED || (named && state == DRM_MODE_UNKNOWNCONNECTION);
}

static bool is_asked_for(const struct connector *connector, const struct head *head)
{
    return is_device(head->device, connector->card->number) &&
           (!head->connector || g_ascii_strcasecmp(head->connector, connector->name) == 0);
}

static bool is_on(const struct route *route, const struct connector *connector)
{
    return route && route->card == connector->card &&
           route->connector_id == connector->drm->connector_id;
}

static bool crtc_is_free(const struct search *search, const struct connector *connector,
                         uint32_t crtc_id, bool even_if_in_use)
{
    for (guint i = 0; i < search->routes->len; i++) {
        const struct route *route = &g_array_index(search->routes, struct route, i);
        if (route->card == connector->card && route->crtc_id == crtc_id)
            return false;
    }
    for (size_t i = 0; i < search->count && !even_if_in_use; i++) {
        const struct route *route = kms_route(search->heads[i].previous);
        if (route && route->card == connector->card && route->crtc_id == crtc_id &&
            !is_on(route, connector))
            return false;
    }
    return true;
}

// The CRTC that drives the connector already needs no modeset. One that another display is using
// is the last resort.
static uint32_t choose_crtc(const struct search *search, const struct connector *connector)
{
    int fd = connector->card->fd;
    g_autoptr(drmModeEncoder) encoder = drmModeGetEncoder(fd, connector->drm->encoder_id);
    if (encoder && encoder->crtc_id && crtc_is_free(search, connector, encoder->crtc_id, false))
        return encoder->crtc_id;
    g_autoptr(drmModeRes) resources = drmModeGetResources(fd);
    uint32_t possible = drmModeConnectorGetPossibleCrtcs(fd, connector->drm);
    for (int last_resort = 0; resources && last_resort < 2; last_resort++)
        for (int i = 0; i < resources->count_crtcs; i++)
            if (possible >> i & 1 &&
                crtc_is_free(search, connector, resources->crtcs[i], last_resort))
                return resources->crtcs[i];
    return 0;
}

static bool can_stay(const struct route *current, const struct route *route,
                     const struct connector *connector)
{
    uint64_t link = DRM_MODE_LINK_STATUS_GOOD;
    card_property(connector->card, route->connector_id, "link-status", &link);
    return is_on(current, connector) && current->crtc_id == route->crtc_id &&
           memcmp(&current->mode, &route->mode, offsetof(drmModeModeInfo, type)) == 0 &&
           link == DRM_MODE_LINK_STATUS_GOOD;
}

static void take(struct search *search, struct head *head, struct connector *connector)
{
    drmModeConnector *drm = connector->drm;
    modes_sort(drm->modes, drm->count_modes, &head->mode);
    // One refusal may be chance, so the best mode gets a second try.
    int rank = MAX(head->refusals - 1, 0) % drm->count_modes;
    struct route route = {
        .card = connector->card,
        .connector_id = drm->connector_id,
        .crtc_id = choose_crtc(search, connector),
        .mode = drm->modes[rank],
    };
    g_autoptr(GError) error = nullptr;
    if (!route.crtc_id)
        error_set(&error, "the card can drive no more displays at once");
    else if (can_stay(kms_route(head->previous), &route, connector))
        head->output = output_ref(head->previous);
    else
        head->output = kms_create(&route, drm, &error);
    g_clear_pointer(&head->remark, g_free);
    if (!head->output) {
        head->remark = g_strdup_printf("%s: %s", connector->name, error->message);
        head->awaits_event = !route.crtc_id;
        return;
    }
    connector->taken = true;
    g_array_append_val(search->routes, route);
    head->provisional = true;
    for (int i = 0; i < drm->count_modes; i++)
        head->provisional &= !(drm->modes[i].type & DRM_MODE_TYPE_PREFERRED);
    if (!mode_matches(&route.mode, &head->mode)) {
        g_autofree char *mode = mode_describe(&route.mode);
        head->remark =
            g_strdup_printf("%s does not offer this mode, so it gets %s", connector->name, mode);
        head->blamed = "mode";
    }
}

// Named connectors come first. Then each display keeps the one it has, so that none is disturbed.
enum round { ROUND_NAMED, ROUND_KEPT, ROUND_ANY, ROUNDS };

static void serve(struct search *search, struct head *head, enum round round)
{
    for (guint i = 0; !head->output && i < search->connectors->len; i++) {
        struct connector *connector = &g_array_index(search->connectors, struct connector, i);
        bool in_this_round = head->connector                               ? round == ROUND_NAMED
                             : is_on(kms_route(head->previous), connector) ? round == ROUND_KEPT
                                                                           : round == ROUND_ANY;
        if (in_this_round && !connector->taken && is_asked_for(connector, head) &&
            is_connected(connector, head->connector) && connector->drm->count_modes > 0)
            take(search, head, connector);
    }
}

static char *explain(const struct search *search, struct head *head)
{
    struct spelling spelling = {.word = head->connector ? head->connector : ""};
    bool has_card = false, has_connector = false;
    for (guint i = 0; i < search->connectors->len; i++) {
        const struct connector *connector = &g_array_index(search->connectors, struct connector, i);
        has_card |= is_device(head->device, connector->card->number);
        spelling_offer(&spelling, connector->name);
        if (!is_asked_for(connector, head))
            continue;
        has_connector = true;
        if (!connector->taken && is_connected(connector, head->connector))
            return g_strdup_printf("%s offers no modes", connector->name);
        if (connector->taken && head->connector) {
            head->awaits_event = true;
            return g_strdup_printf("%s belongs to another display", connector->name);
        }
    }
    if (search->trouble)
        return g_strdup(search->trouble->message);
    head->awaits_event = true;
    if (!has_card) {
        head->blamed = "device";
        return head->device
                   ? g_strdup_printf("%s is no card that can drive a display", head->device)
                   : g_strdup("there is no card that can drive a display");
    }
    head->blamed = "connector";
    if (has_connector)
        return g_strdup_printf("nothing is connected%s%s", head->connector ? " to " : "",
                               spelling.word);
    g_autofree char *hint = spelling_hint(&spelling);
    return g_strdup_printf("there is no connector %s%s", head->connector, hint);
}

// Cards that a missing display may turn up on are held, but a console that somebody is looking at
// is not taken away for a display that has never been there.
static void release_spare_cards(struct search *search, bool held_before)
{
    bool watched = false;
    for (guint i = 0; i < search->connectors->len; i++) {
        const struct connector *connector = &g_array_index(search->connectors, struct connector, i);
        watched |= is_connected(connector, false) && connector->drm->count_modes > 0;
    }
    if (search->routes->len < search->count && (search->routes->len > 0 || held_before || !watched))
        return;
    for (guint i = search->cards->len; i-- > 0;) {
        bool used = false;
        for (guint j = 0; j < search->routes->len; j++)
            used |= g_array_index(search->routes, struct route, j).card == search->cards->pdata[i];
        if (!used)
            g_ptr_array_remove_index(search->cards, i);
    }
}

static GPtrArray *search_cards([[maybe_unused]] const struct backend *backend,
                               const GPtrArray *held, struct head *heads, size_t count)
{
    g_autoptr(GArray) connectors = g_array_new(FALSE, FALSE, sizeof(struct connector));
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(struct route));
    g_array_set_clear_func(connectors, connector_finish);
    struct search search = {
        .cards = g_ptr_array_new_with_free_func(card_unref),
        .connectors = connectors,
        .routes = routes,
        .heads = heads,
        .count = count,
    };
    add_cards(&search, held);
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            serve(&search, &heads[i], round);
    for (size_t i = 0; i < count; i++)
        if (!heads[i].output && !heads[i].remark)
            heads[i].remark = explain(&search, &heads[i]);
    release_spare_cards(&search, held && held->len > 0);
    g_clear_error(&search.trouble);
    return search.cards;
}

const struct backend kms_backend = {
    .search = search_cards,
    .panel = {.width = 1920, .height = 1080, .refresh_mhz = 60000},
};
