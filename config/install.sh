#!/bin/sh
# Installs an INI file with its pictures' paths pointed at the installed art.
# Usage: install.sh keep|replace SOURCE TARGET ART_FOLDER
set -eu
target=${DESTDIR:-}$3
if [ "$1" = keep ] && { [ -e "$target" ] || [ -L "$target" ]; }; then
    echo "Keeping $target"
    exit 0
fi
echo "Installing $target"
art=$(printf '%s' "$4" | sed 's/[\\&|]/\\&/g')
sed -E "s|= (\.\./)+assets/|= $art/|" "$2" | install -D -m 644 /dev/stdin "$target"
