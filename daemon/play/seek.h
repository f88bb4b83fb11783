// Brings a sequencer to a far frame as if all before it had been shown, in far fewer steps.
#pragma once

#include "play/sequencer.h"

// `start_unix_ns` is the time of frame 0. It only goes forwards, and knows of no input.
void sequencer_seek(struct sequencer *sequencer, int64_t frame, int64_t start_unix_ns);
