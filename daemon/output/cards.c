#include "output/cards.h"

#include "output/kms.h"

static bool is_driven(const struct card *card, uint32_t crtc_id)
{
    for (guint i = 0; i < card->started->len; i++)
        if (kms_route(card->started->pdata[i])->crtc_id == crtc_id)
            return true;
    return false;
}

void cards_darken_unused(const GPtrArray *cards)
{
    for (guint i = 0; i < cards->len; i++) {
        const struct card *card = cards->pdata[i];
        g_autoptr(drmModeRes) resources = drmModeGetResources(card->fd);
        for (int j = 0; resources && j < resources->count_crtcs; j++) {
            drmModeCrtc *crtc = drmModeGetCrtc(card->fd, resources->crtcs[j]);
            if (crtc && crtc->mode_valid && !is_driven(card, crtc->crtc_id))
                drmModeSetCrtc(card->fd, crtc->crtc_id, 0, 0, 0, nullptr, 0, nullptr);
            drmModeFreeCrtc(crtc);
        }
    }
}

int cards_picture_fd(const GPtrArray *cards, guint number)
{
    return ((const struct card *)cards->pdata[number])->buffer_fd;
}
