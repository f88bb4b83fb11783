#include "service/load.h"

#include "service/access_check.h"
#include "service/fallback.h"
#include "text/text.h"

static bool try_file(struct load *load)
{
    REPORT_SCOPED struct report *report = report_create();
    text_refresh_fonts();
    load->read = config_load(load->path, report);
    if (load->read && load->role == ROLE_SERVICE)
        access_check(load->read, report);
    bool loaded = load->read && output_config_prepare(&load->after, load->read, &load->before,
                                                      &load->options, report);
    *(loaded ? &load->warnings : &load->error) = report_text(report);
    return loaded;
}

static bool try_current(struct load *load)
{
    REPORT_SCOPED struct report *report = report_create();
    load->options.lenient = true;
    bool loaded = output_config_prepare(&load->after, load->before.config, &load->before,
                                        &load->options, report);
    load->after.origin = load->before.origin;
    if (!load->error)
        *(loaded ? &load->warnings : &load->error) = report_text(report);
    return loaded;
}

// Takes the text. What is wrong with it would only distract from what is wrong with the file.
static bool try_text(struct load *load, GBytes *text)
{
    G_GNUC_UNUSED g_autoptr(GBytes) owned = text;
    REPORT_SCOPED struct report *report = report_create();
    struct config *config = text ? config_parse(load->path, text, report) : NULL;
    load->options.lenient = true;
    bool loaded = config && output_config_prepare(&load->after, config, &load->before,
                                                  &load->options, report);
    config_unref(config);
    return loaded;
}

static void try_error_screen(struct load *load)
{
    const struct config *shown = load->before.config;
    GBytes *error_screen = fallback_error_screen(load->error, load->read ? load->read : shown);
    if (shown && g_bytes_equal(error_screen, shown->text)) {
        g_bytes_unref(error_screen);
        try_current(load);
    } else if (!try_text(load, error_screen)) {
        try_text(load, fallback_error_screen(load->error, NULL));
    }
    load->after.origin = FROM_ERROR_SCREEN;
}

void load_run(struct load *load)
{
    if (load->reread && try_file(load))
        return;
    bool wants_better =
        load->error && (load->before.origin == FROM_ERROR_SCREEN || load->role == ROLE_PREVIEW);
    if (load->before.config && !wants_better && try_current(load))
        return;
    if (load->role == ROLE_SERVICE && try_text(load, fallback_read_last_good()))
        load->after.origin = FROM_LAST_GOOD;
    else if (load->role != ROLE_TERMINAL)
        try_error_screen(load);
}

void load_finish(struct load *load)
{
    output_config_finish(&load->before);
    output_config_finish(&load->after);
    g_clear_pointer(&load->read, config_unref);
    g_clear_pointer(&load->error, g_free);
    g_clear_pointer(&load->warnings, g_free);
}
