// An output on a card: one connector, one CRTC, one mode and two dumb buffers.
#pragma once

#include "output/card.h"
#include "output/output.h"

struct route {
    struct card *card;
    uint32_t connector_id, crtc_id;
    drmModeModeInfo mode;
};

// Changes nothing on the screen until it is started.
struct output *kms_create(const struct route *route, const drmModeConnector *connector,
                          GError **error);
// Null for an output in memory, or for none.
const struct route *kms_route(const struct output *output);
