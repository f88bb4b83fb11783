// Owns the cards, the outputs, the console, and a player for each display. It follows hotplug by
// itself for as long as the players' playlists fit what it finds.
#pragma once

#include "output/backend.h"
#include "play/player.h"

struct displays_host {
    sd_event *loop;
    const struct backend *backend;
    const struct kernels *kernels;
    bool is_service;
    enum power first_power;
    int64_t date_shift_ns;

    // Answers displays_prepare, at once or later, with a target for each display of this machine.
    void (*on_prepared)(void *data, GArray *targets);
    // Some display has a new size or rate. Nothing changes until playlists are committed for that.
    void (*on_panels_changed)(void *data);
    // A player has another output or remark, or has lit up.
    void (*on_changed)(void *data);
    void *data;
};

struct displays *displays_create(const struct displays_host *host);
void displays_destroy(struct displays *displays);
// For when the process ends with no time for more.
void displays_give_back_console(struct displays *displays);

// One for each display. It is the same list for as long as `displays` lasts.
const GPtrArray *displays_players(const struct displays *displays);

// Finds outputs for a config, probing only if it asks for other displays than the last. What is
// wrong goes into the report. Both must last until displays_commit or displays_discard.
void displays_prepare(struct displays *displays, const struct config *config,
                      struct report *report);
// Takes a playlist for each target. Fails, and discards, if the panels have changed meanwhile.
bool displays_commit(struct displays *displays, const GPtrArray *playlists);
void displays_discard(struct displays *displays);

// As for a hotplug event.
void displays_probe(struct displays *displays);
// For CONSOLE_LEAVE_SIGNAL and CONSOLE_RETURN_SIGNAL.
void displays_leave_console(struct displays *displays);
void displays_return_to_console(struct displays *displays);
