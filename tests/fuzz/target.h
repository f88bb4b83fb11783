// What each fuzz target defines, for libFuzzer or for replay.c to call.
#pragma once

#include <glib.h>
#include <stdint.h>

// A broken promise aborts. The result is always 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
