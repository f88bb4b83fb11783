#include "service/fd_store.h"

#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "output/cards.h"

void fd_store_close_inherited(void)
{
    for (int i = sd_listen_fds(true); i-- > 0;)
        close(SD_LISTEN_FDS_START + i);
}

void fd_store_update(const struct output_config *before, const struct output_config *after)
{
    guint count = output_config_card_count(after);
    bool same = count == output_config_card_count(before);
    for (guint i = 0; same && i < count; i++)
        same = before->cards->pdata[i] == after->cards->pdata[i];
    if (same)
        return;
    sd_notify(false, "FDSTOREREMOVE=1\nFDNAME=picture");
    for (guint i = 0; i < count; i++)
        sd_pid_notify_with_fds(0, false, "FDSTORE=1\nFDNAME=picture\nFDPOLL=0",
                               &(int){cards_picture_fd(after->cards, i)}, 1);
}
