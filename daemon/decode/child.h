// A decoder's process, from outside: starting it, capping its memory, waiting for it and ending it.
#pragma once

#include <sys/types.h>

#include "decode/protocol.h"

struct child {
    pid_t pid; // 0 once it is gone
    int answers, messages, log, frame;
    int unread_answers; // the child's end, held so that writing to a dead child raises no SIGPIPE
    uint64_t memory_cap;
    int64_t deadline_us, allowed_us;
};

// It waits for a first answer. Whether or not this fails, child_finish must follow.
bool child_start(struct child *child, const char *program, const char *path, GBytes *contents,
                 GError **error);
// Kills it. Its frame can still be read.
void child_stop(struct child *child);
void child_finish(struct child *child);

bool child_cap_memory(struct child *child, uint64_t bytes, GError **error);
// Gives it the time for a frame of so many pixels, from now.
void child_set_deadline(struct child *child, uint64_t pixels);
// Fails, saying what became of it, if it has given up or died, or its time is up.
bool child_receive(struct child *child, struct decoder_message *message, GError **error);
void child_answer(const struct child *child, struct decoder_answer answer);

// Sizes the shared memory, for good.
bool child_size_frame(const struct child *child, uint64_t bytes, GError **error);
// Copies out of it, so that the child cannot change what has been checked. With `frees`, the
// memory is given back along the way.
bool child_read_frame(const struct child *child, void *into, size_t offset, size_t size, bool frees,
                      GError **error);
