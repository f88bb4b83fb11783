"""The premise of testing on two kernels: only one of them paces page flips."""

import re
import statistics


def test_flips_wait_for_vblank_on_one_kernel_only(machine):
    # modetest flips until its input ends, and prints the rate of every 60 flips.
    report = machine.run("""
        touch /run/rates
        until [ $(grep -c freq /run/rates) -ge 3 ]; do sleep 0.2; done |
            modetest -M virtio_gpu -s Virtual-1:640x360 -v 2> /run/rates
        cat /run/rates""").stdout
    rate_hz = statistics.median(map(float, re.findall(r"freq: ([\d.]+)Hz", report)))
    if machine.has_vblank:
        assert 30 < rate_hz < 63  # a busy host drops some
    else:
        assert rate_hz > 120
