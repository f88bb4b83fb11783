#!/bin/sh
# Renders the pictures of docs/examples.md.
# Usage: examples.sh [PARALLAXCTL]
set -eu
ctl=${1:-parallaxctl}
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
examples=$root/config/examples

render() {
    name=$1 time=$2 file=$3
    shift 3
    TZ=UTC "$ctl" render "$file" -o "$here/$name.png" --date "2027-03-01T$time:00" "$@"
}

render city 12:00 "$root/config/parallaxd.ini" --size 640x360
render tiles 12:00 "$examples/tiles.ini" --size 640x360
render cafe-breakfast 08:15 "$examples/cafe.ini" --size 640x360
render cafe-lunch 12:30 "$examples/cafe.ini" --size 640x360
render cafe-teatime 16:45 "$examples/cafe.ini" --size 640x360
render museum-reef 12:00 "$examples/museum.ini" --size 512x288
render museum-turtle 12:00 "$examples/museum.ini" --size 512x288 --scene turtle
render menus-drinks 12:00 "$examples/menus.ini" --size 512x288 --display drinks
render menus-food 12:00 "$examples/menus.ini" --size 512x288 --display food

# A wall's size is in its file, so a small picture takes a small wall.
wall=$(mktemp)
trap 'rm -f "$wall"' EXIT
sed -e 's/5840x1080/1168x216/' -e 's/1920x1080/384x216/' -e 's/= 1960/= 392/' -e 's/= 3920/= 784/' \
    -e "s|= \.\./\.\./|= $root/|" "$examples/lobby.ini" >"$wall"
render lobby 09:30 "$wall" --size 384x216
