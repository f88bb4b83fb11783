// The commands of parallaxctl. Each returns the exit status.
#pragma once

#include "cli/program.h"

// The command line. What was not given is null or false.
struct arguments {
    const char *command, *operand;
    char *socket, *output, *size, *rate, *frame, *frames, *scene, *display, *date;
    gboolean json, panel, strict;
};

// With no daemon.
int subcommand_check(const struct arguments *arguments);
int subcommand_render(const struct arguments *arguments);
int subcommand_bench(const struct arguments *arguments);

// Through the control socket.
int subcommand_status(const struct arguments *arguments);
int subcommand_health(const struct arguments *arguments);
int subcommand_metrics(const struct arguments *arguments);
int subcommand_tell(const struct arguments *arguments);
int subcommand_screenshot(const struct arguments *arguments);
