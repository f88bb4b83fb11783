#!/bin/sh
# After an install onto a running system: makes the service's user and folder, and reads the unit.
# A package does this in its own way.
set -eu
if [ -z "${DESTDIR:-}" ] && [ "$(id -u)" = 0 ] && [ -d /run/systemd/system ]; then
    systemd-sysusers
    systemd-tmpfiles --create --prefix=/var/lib/parallaxd
    systemctl daemon-reload
fi
