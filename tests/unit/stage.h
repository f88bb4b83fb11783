// A playlist from INI text, for the tests that direct or paint one.
#pragma once

#include <string.h>

#include "play/sequencer.h"
#include "source/cache.h"

static inline void stage(struct sequencer *sequencer, const char *ini, struct panel panel,
                         const char *kernels)
{
    REPORT_SCOPED struct report *report = report_create();
    g_autoptr(GBytes) text = g_bytes_new(ini, strlen(ini));
    struct config *config = config_parse("test.ini", text, report);
    struct target target = {config->displays->pdata[0], panel, kernels_choose(kernels, NULL)};
    struct cache *cache = cache_create();
    struct playlist *playlist = playlist_create(config, &target, cache, 0, false, report);
    g_autofree char *problems = report_text(report);
    g_assert_cmpstr(problems, ==, NULL);
    sequencer_set_playlist(sequencer, playlist);
    playlist_unref(playlist);
    cache_destroy(cache);
    config_unref(config);
}
