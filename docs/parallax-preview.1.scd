parallax-preview(1)

# NAME

parallax-preview - show a parallaxd sign in a desktop window

# SYNOPSIS

*parallax-preview* [_OPTION_...] [_FILE_]

# DESCRIPTION

*parallax-preview* runs the code of *parallaxd*(8) with an X11 or Wayland window
for each display in _FILE_, whatever its *host*. _FILE_ is
_/etc/parallaxd/parallaxd.ini_ unless you name another.

Save the INI file, or any file that it names, and the sign reloads. If there is
a mistake, the window and the terminal show the messages until you have mended
it. A *text_file* changes only its own layer, as in the daemon: if it cannot be
shown, the last text stays and the terminal says why.

The left mouse button is a finger, and keys do what *[input]* binds them to. A
rotated display is shown upright. A display goes black outside its *hours*
only if you give *--date*. Close a window, or press Ctrl+C in the terminal,
to quit.

The window scales the picture to fit, and is not locked to your monitor's
refresh. Judge sharpness by *parallaxctl render*, and smoothness on the player.

# OPTIONS

*--size* _WxH_
	The panel's size before *rotate*, 1920x1080 by default. This is the size at
	which the sign is drawn, and not that of the window.

*--rate* _HZ_
	The refresh rate, 60 by default.

*--date* _2027-03-01T09:30:00_
	The local time to start at, for schedules and clocks. The default is now.

*--socket* _PATH_
	Listen there for *parallaxctl*(1), which can then change scenes and take
	screenshots. Without this option, nothing listens.

*--version*, *-h*, *--help*
	Print the version, or the options, and exit.

# EXIT STATUS

0 when you quit, 1 if there is no desktop, and 2 for a wrong command line.

# SEE ALSO

*parallaxd.ini*(5), *parallaxctl*(1), *parallaxd*(8)
