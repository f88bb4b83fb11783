// Asking a running daemon, and reading its reply.
#pragma once

#include <stdio.h>

#include "cli/subcommands.h"
#include "ipc/protocol.h"

struct answer {
    FILE *stream; // just past the reply's line
    json_object *reply;
};

// Sends that command, with the options that it takes. Fails also if the daemon says that it did.
bool request_send(const char *command, const struct arguments *arguments, struct answer *answer,
                  GError **error);
// Prints that error, and returns EXIT_FAILURE.
int request_failed(const struct answer *answer, const GError *error);
void answer_finish(struct answer *answer);
#define ANSWER_SCOPED __attribute__((cleanup(answer_finish)))

// As text, which is empty for null or no such member.
const char *reply_member(json_object *object, const char *name);
// Of an array that is a member; null past its end.
json_object *reply_element(json_object *object, const char *name, size_t index);
