parallaxd(8)

# NAME

parallaxd - show scrolling layers of pictures and text on a display

# SYNOPSIS

*parallaxd* [*-c* _FILE_] [*--socket* _PATH_] [*--headless* _WxH_[@_HZ_]]

# DESCRIPTION

*parallaxd* shows the sign that one INI file describes; see *parallaxd.ini*(5).
It drives displays through DRM/KMS, so it needs no desktop, and cannot share a
graphics card with one. *parallaxctl*(1) controls it.

It is meant to run as a service, which is off until you enable it:

```
sudo systemctl enable --now parallaxd   # now, and at every boot
sudo systemctl reload parallaxd         # after an edit
journalctl -u parallaxd                 # the log
```

It also runs from a text console, for root or a member of the groups _video_ and
_input_. Ctrl+C ends it there.

# OPTIONS

*-c*, *--config* _FILE_
	The INI file, in place of _/etc/parallaxd/parallaxd.ini_.

*--socket* _PATH_
	Where to listen for *parallaxctl*(1). See *FILES* for the default.

*--headless* _WxH_[@_HZ_]
	Draw into memory, at 60 Hz unless a rate is given, and touch no display or
	input device. *parallaxctl screenshot* shows the result.

*--version*, *-h*, *--help*
	Print the version, or the options, and exit.

# THE SERVICE

The unit runs as the user _parallaxd_, with no network and a read-only view of
the system. It sees nothing in _/home_, _/root_ or _/tmp_. Keep art under
_/etc/parallaxd_ or _/srv_, readable by all, and install fonts system-wide.

It takes the virtual terminal tty8 and every keyboard, so that no key reaches a
login prompt. The power button is left alone, unless it is a keyboard's key. If the file says *console = yes*,
Ctrl+Alt+F2 leads to a login and Ctrl+Alt+F8 back to the sign.

Each picture is decoded by a process of its own, which cannot write a file, use
a socket or signal another process. Those for PNG, JPEG, GIF and WebP can open
nothing at all. The others can read _/usr_, _/lib_ and _/etc_, and for an SVG the
fonts and its folder; on a kernel without Landlock, they can read whatever the
service can, devices included.

# WHEN SOMETHING FAILS

*A reload finds a mistake*
	The old picture goes on. The reason is in the log and in *parallaxctl
	status*, and *systemctl reload* fails. A new *device* or *connector* that
	would leave a lit screen dark counts as a mistake. A layer that was broken
	already, and whose keys are unchanged, does not. A file that a layer follows
	may break it just before the reload, so scripts should ask *parallaxctl health* too.

*The file does not load at start*
	The service shows the first of these that works: the last file that did load,
	with the pictures as they are now; the file without its broken layers; that
	last file without its own; an error screen with the messages. While it shows
	another than the file, it tries again as soon as the file or what it lacked
	changes. Outside a service, the daemon prints the messages and exits.

*A layer is broken*
	Its scene shows without it. If that leaves nothing but what other scenes show
	too, the scene is passed over while another can show. A layer that cannot be
	made anew keeps its last picture. It is tried again when one of its files
	changes, appears or is mounted, and a file that cannot be read is looked for
	every 10 seconds. A mistake in its keys takes a reload.

*A decoder crashes, hangs or runs out of memory, or a mount is dead*
	That breaks the layer, and nothing else. The same contents are not decoded
	again until a reload.

*There is no card or display, or another program has it*
	The daemon logs that once, waits, and starts to show when it can. Displays
	may be plugged in, changed and unplugged at any time.

*The daemon crashes or hangs*
	The last frame stays on the screen while systemd starts it again. The
	watchdog allows a hang 10 seconds.

*The clock was never set*
	In a year before 2025, *hours* and *when* are ignored: the screen is on, and
	shows the scenes that are due when no window is open. Clocks show nothing.

*parallaxctl health* lists all that is wrong now.

A fault that keeps coming back cannot fill the log: after 20 times, that
message gets through once in ten minutes. Other messages are not held back by it.

# SIGNALS

*SIGHUP*
	Reload. Unlike *parallaxctl reload*, this does not tell you the result.

*SIGTERM*, *SIGINT*
	Give the screen back to the console, and exit.

*SIGUSR1*
	Exit, leaving the picture up for the next process. *systemctl restart* sends
	this.

# ENVIRONMENT

*PARALLAXD_DEBUG*
	Set to *1* to log each probe, modeset, refused flip, fallback, decoder and
	change of a layer as well, at debug level and with no rate limit.

*PARALLAXD_DECODE_SECONDS*
	How long a decoder may take for a frame, from 1 to 3600, in place of 20.

*PARALLAXD_DECODERS*
	The folder of the decoders. They are otherwise found from where the program
	is, in _../libexec/parallaxd_.

*PARALLAXD_SIMD*
	The best set of drawing kernels that may be used: *scalar*, *sse2*, *avx2*,
	*avx512* or *neon*. All draw the same pixels.

*TZ*, *LANG*, *LC_TIME*
	The time zone of schedules and clocks, and the language of day and month
	names. The default is the system's.

*NOTIFY_SOCKET*, *STATE_DIRECTORY*, *RUNTIME_DIRECTORY*
	Set by the unit. The first makes the daemon behave as a service; the others
	say where the last good file and the socket go.

# FILES

_/etc/parallaxd/parallaxd.ini_
	The sign. As installed, it is a demo.

_/var/lib/parallaxd/last-good.ini_
	A copy of the last file that loaded, written only when it differs. The
	service runs without it on a read-only or full disk.

_/run/parallaxd/parallaxd.sock_
	The control socket of the service, or of a daemon that root has started.
	Other users get _$XDG_RUNTIME_DIR/parallaxd.sock_. It answers root and the
	daemon's own user.

# EXIT STATUS

0 after a signal to stop, 1 if the file or the socket cannot be used, and 2 for
a wrong command line.

# SEE ALSO

*parallaxd.ini*(5), *parallaxctl*(1), *parallax-preview*(1)
