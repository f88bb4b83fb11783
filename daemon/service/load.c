#include "service/load.h"

static bool try_file(struct load *load)
{
    REPORT_SCOPED struct report *report = report_create();
    struct config *config = config_load(load->path, report);
    bool loaded =
        config && lineup_prepare(&load->after, config, &load->before, &load->options, report);
    config_unref(config);
    *(loaded ? &load->warnings : &load->error) = report_text(report);
    return loaded;
}

static void try_current(struct load *load)
{
    REPORT_SCOPED struct report *report = report_create();
    if (!lineup_prepare(&load->after, load->before.config, &load->before, &load->options, report) &&
        !load->error)
        load->error = report_text(report);
}

void load_run(struct load *load)
{
    if (load->reread && try_file(load))
        return;
    if (load->before.config && load->options.search)
        try_current(load);
}

void load_finish(struct load *load)
{
    lineup_finish(&load->before);
    lineup_finish(&load->after);
    g_clear_pointer(&load->error, g_free);
    g_clear_pointer(&load->warnings, g_free);
}
