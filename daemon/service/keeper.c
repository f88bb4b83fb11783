#include "service/keeper.h"

#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "output/cards.h"

void keeper_close_inherited(void)
{
    for (int i = sd_listen_fds(true); i-- > 0;)
        close(SD_LISTEN_FDS_START + i);
}

void keeper_update(const struct lineup *before, const struct lineup *after)
{
    guint count = lineup_card_count(after);
    bool same = count == lineup_card_count(before);
    for (guint i = 0; same && i < count; i++)
        same = before->cards->pdata[i] == after->cards->pdata[i];
    if (same)
        return;
    sd_notify(false, "FDSTOREREMOVE=1\nFDNAME=picture");
    for (guint i = 0; i < count; i++)
        sd_pid_notify_with_fds(0, false, "FDSTORE=1\nFDNAME=picture\nFDPOLL=0",
                               &(int){cards_picture_fd(after->cards, i)}, 1);
}
