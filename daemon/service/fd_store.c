#include "service/fd_store.h"

#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "output/cards.h"

void fd_store_close_inherited(void)
{
    for (int i = sd_listen_fds(true); i-- > 0;)
        close(SD_LISTEN_FDS_START + i);
}

void fd_store_update(const GPtrArray *before, const GPtrArray *cards)
{
    bool same = cards->len == (before ? before->len : 0);
    for (guint i = 0; same && i < cards->len; i++)
        same = before->pdata[i] == cards->pdata[i];
    if (same)
        return;
    sd_notify(false, "FDSTOREREMOVE=1\nFDNAME=picture");
    for (guint i = 0; i < cards->len; i++)
        sd_pid_notify_with_fds(0, false, "FDSTORE=1\nFDNAME=picture\nFDPOLL=0",
                               &(int){cards_picture_fd(cards, i)}, 1);
}
