// A show from INI text, for the tests that direct or paint one.
#pragma once

#include <string.h>

#include "scene/director.h"
#include "scene/stock.h"

static inline void stage(struct director *director, const char *ini, struct panel panel,
                         const char *kernels)
{
    REPORT_SCOPED struct report *report = report_create();
    g_autoptr(GBytes) text = g_bytes_new(ini, strlen(ini));
    struct config *config = config_parse("test.ini", text, report);
    struct venue venue = {config->displays->pdata[0], panel, kernels_choose(kernels, NULL)};
    struct stock *stock = stock_create();
    struct show *show = show_create(config, &venue, stock, 0, false, report);
    g_autofree char *problems = report_text(report);
    g_assert_cmpstr(problems, ==, NULL);
    director_set_show(director, show);
    show_unref(show);
    stock_destroy(stock);
    config_unref(config);
}
