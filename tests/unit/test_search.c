// The search for outputs, on a made-up card. What this file defines takes the place of libdrm,
// output/card.c and output/kms.c.
#include <sys/stat.h>

#include "output/backend.h"
#include "output/kms.h"

#define CARD_PATH "/dev/null" // any character device will do
#define CONNECTORS 3
#define FIRST_CRTC 100

// Its connectors are HDMI-A-1 and so on, and have those ids.
static struct {
    bool missing, held_by_another;
    int crtc_count;
    int widths[CONNECTORS + 1]; // of the preferred mode; 0 if unplugged, and -1 for no modes
    bool no_edid;
} hardware;

char **card_list_paths(void)
{
    return g_strsplit(hardware.missing ? "" : CARD_PATH, " ", -1);
}

struct card *card_open(const char *path, [[maybe_unused]] GError **error)
{
    struct stat status;
    g_assert_cmpint(stat(path, &status), ==, 0);
    struct card *card = g_rc_box_new0(struct card);
    card->number = status.st_rdev;
    return card;
}

struct card *card_ref(struct card *card)
{
    return g_rc_box_acquire(card);
}

void card_unref(gpointer card)
{
    g_rc_box_release(card);
}

char *connector_name(const drmModeConnector *connector)
{
    return g_strdup_printf("HDMI-A-%u", connector->connector_id);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
uint32_t card_property([[maybe_unused]] const struct card *card,
                       [[maybe_unused]] uint32_t object_id, [[maybe_unused]] const char *name,
                       [[maybe_unused]] uint64_t *value)
{
    return 0;
}

int drmIsMaster([[maybe_unused]] int fd)
{
    return !hardware.held_by_another;
}

drmModeResPtr drmModeGetResources([[maybe_unused]] int fd)
{
    static uint32_t connectors[] = {1, 2, 3}, crtcs[] = {FIRST_CRTC, FIRST_CRTC + 1};
    static drmModeRes resources = {
        .connectors = connectors, .count_connectors = CONNECTORS, .crtcs = crtcs};
    resources.count_crtcs = hardware.crtc_count;
    return hardware.missing ? nullptr : &resources;
}

void drmModeFreeResources([[maybe_unused]] drmModeResPtr resources)
{
}

// The preferred mode, and one of half its size, both at 60 Hz.
drmModeConnectorPtr drmModeGetConnector([[maybe_unused]] int fd, uint32_t id)
{
    int width = hardware.widths[id];
    drmModeConnector *connector = g_new(drmModeConnector, 1);
    *connector = (drmModeConnector){
        .connector_id = id,
        .subpixel = DRM_MODE_SUBPIXEL_UNKNOWN,
        .connection = width ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED,
        .count_modes = width > 0 ? 2 : 0,
        .modes = g_new(drmModeModeInfo, 2),
    };
    for (int i = 0; i < connector->count_modes; i++)
        connector->modes[i] = (drmModeModeInfo){
            .clock = 240000,
            .hdisplay = (uint16_t)(width >> i),
            .vdisplay = (uint16_t)(width >> i),
            .htotal = 2000,
            .vtotal = 2000,
            .type = i == 0 && !hardware.no_edid ? DRM_MODE_TYPE_PREFERRED : 0,
        };
    return connector;
}

void drmModeFreeConnector(drmModeConnectorPtr connector)
{
    g_free(connector->modes);
    g_free(connector);
}

drmModeEncoderPtr drmModeGetEncoder([[maybe_unused]] int fd, [[maybe_unused]] uint32_t id)
{
    return nullptr;
}

uint32_t drmModeConnectorGetPossibleCrtcs([[maybe_unused]] int fd,
                                          [[maybe_unused]] const drmModeConnector *connector)
{
    return UINT32_MAX;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)

struct routed_output {
    struct output output;
    struct route route;
};

static void finish_output(struct output *output)
{
    card_unref(kms_route(output)->card);
}

struct output *kms_create(const struct route *route, const drmModeConnector *connector,
                          [[maybe_unused]] GError **error)
{
    static const struct output_driver driver = {.finish = finish_output};
    struct routed_output *routed = g_atomic_rc_box_new(struct routed_output);
    *routed = (struct routed_output){
        .output = {.driver = &driver, .name = connector_name(connector)},
        .route = *route,
    };
    routed->output.panel.width = route->mode.hdisplay;
    card_ref(route->card);
    return &routed->output;
}

const struct route *kms_route(const struct output *output)
{
    return output ? &((const struct routed_output *)output)->route : nullptr;
}

struct fixture {
    struct head heads[CONNECTORS];
    GPtrArray *cards;
};

static void set_up([[maybe_unused]] struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    memset(&hardware, 0, sizeof hardware);
    hardware.crtc_count = 2;
}

static void tear_down(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    for (struct head *head = fixture->heads; head < fixture->heads + CONNECTORS; head++) {
        output_unref(head->previous);
        output_unref(head->output);
        g_free(head->remark);
    }
    g_ptr_array_unref(fixture->cards);
}

// Searches for so many heads, and compares a line about each.
static void assert_finds(struct fixture *fixture, size_t count, const char *expected)
{
    struct head *heads = fixture->heads;
    for (struct head *head = heads; head < heads + count; head++) {
        output_unref(head->previous);
        head->previous = g_steal_pointer(&head->output);
        g_clear_pointer(&head->remark, g_free);
        head->awaits_event = head->provisional = false;
    }
    g_autoptr(GPtrArray) held = fixture->cards;
    fixture->cards = kms_backend.search(&kms_backend, held, heads, count);

    g_autoptr(GString) found = g_string_new(nullptr);
    for (const struct head *head = heads; head < heads + count; head++) {
        if (head->output)
            g_string_append_printf(found, "%s %d%s", head->output->name, head->output->panel.width,
                                   head->output == head->previous ? " kept" : "");
        if (head->remark)
            g_string_append_printf(found, "(%s)", head->remark);
        if (head->provisional || (!head->output && !head->awaits_event))
            g_string_append(found, " polled");
        g_string_append(found, head + 1 < heads + count ? ", " : "");
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_named_connectors_come_first(struct fixture *fixture,
                                             [[maybe_unused]] gconstpointer data)
{
    hardware.widths[1] = 800;
    hardware.widths[3] = 600;
    fixture->heads[1].connector = (char[]){"hdmi-a-1"};
    assert_finds(fixture, 2, "HDMI-A-3 600, HDMI-A-1 800");
}

static void test_a_display_keeps_its_connector(struct fixture *fixture,
                                               [[maybe_unused]] gconstpointer data)
{
    hardware.widths[2] = 800;
    assert_finds(fixture, 2, "HDMI-A-2 800, (nothing is connected)");
    hardware.widths[1] = 600;
    assert_finds(fixture, 2, "HDMI-A-2 800 kept, HDMI-A-1 600");
    g_assert_cmpuint(kms_route(fixture->heads[1].output)->crtc_id, ==, FIRST_CRTC + 1);
    hardware.widths[2] = 0;
    assert_finds(fixture, 2, "(nothing is connected), HDMI-A-1 600 kept");
    hardware.widths[1] = 700;
    assert_finds(fixture, 2, "(nothing is connected), HDMI-A-1 700");
}

static void test_too_few_crtcs(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    hardware.crtc_count = 1;
    hardware.widths[1] = hardware.widths[2] = 800;
    assert_finds(fixture, 2,
                 "HDMI-A-1 800, (HDMI-A-2: the card can drive no more displays at once)");
}

static void test_modes(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    struct head *head = fixture->heads;
    hardware.widths[1] = 800;
    head->refusals = 1;
    assert_finds(fixture, 1, "HDMI-A-1 800");
    head->refusals = 2;
    assert_finds(fixture, 1, "HDMI-A-1 400");
    head->refusals = 0;
    head->mode = (struct panel){.width = 400, .height = 400};
    assert_finds(fixture, 1, "HDMI-A-1 400 kept");
    head->mode.width = 500;
    assert_finds(fixture, 1,
                 "HDMI-A-1 800(HDMI-A-1 does not offer this mode, so it gets 800x800@60)");
}

static void test_what_needs_polling(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    hardware.missing = true;
    assert_finds(fixture, 1, "(there is no card that can drive a display)");
    hardware.missing = false;
    hardware.held_by_another = true;
    assert_finds(fixture, 1, "(another program holds " CARD_PATH ") polled");
    g_assert_cmpuint(fixture->cards->len, ==, 0);
    hardware.held_by_another = false;
    hardware.widths[1] = -1;
    assert_finds(fixture, 1, "(HDMI-A-1 offers no modes) polled");
    hardware.widths[1] = 800;
    hardware.no_edid = true;
    assert_finds(fixture, 1, "HDMI-A-1 800 polled");
}

static void test_a_console_is_not_taken_for_nothing(struct fixture *fixture,
                                                    [[maybe_unused]] gconstpointer data)
{
    hardware.widths[1] = 800;
    fixture->heads[0].connector = (char[]){"HDMI-A-2"};
    assert_finds(fixture, 1, "(nothing is connected to HDMI-A-2)");
    g_assert_cmpuint(fixture->cards->len, ==, 0);
    hardware.widths[2] = 600;
    assert_finds(fixture, 1, "HDMI-A-2 600");
    hardware.widths[2] = 0;
    assert_finds(fixture, 1, "(nothing is connected to HDMI-A-2)");
    g_assert_cmpuint(fixture->cards->len, ==, 1);
}

#define ADD(name, test)                                                                            \
    g_test_add("/search/" name, struct fixture, nullptr, set_up, test, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    ADD("named", test_named_connectors_come_first);
    ADD("kept", test_a_display_keeps_its_connector);
    ADD("crtcs", test_too_few_crtcs);
    ADD("modes", test_modes);
    ADD("polling", test_what_needs_polling);
    ADD("console", test_a_console_is_not_taken_for_nothing);
    return g_test_run();
}
