parallaxctl(1)

# NAME

parallaxctl - check, render and time a sign, and control parallaxd

# SYNOPSIS

*parallaxctl* _COMMAND_ [_OPTION_...]

# COMMANDS THAT NEED NO DAEMON

The first three need no display either. They load and draw with the daemon's own
code. _FILE_ is _/etc/parallaxd/parallaxd.ini_ unless you name another.

*check* [_FILE_]
	Load the file and all its art, for every display of this machine. List every
	error and warning, then each scene's colour path and memory. Warnings fail
	the check only with *--strict*.

*render* [_FILE_] *-o* _OUT_
	Write frames to a file. Without *--display*, that is the whole wall if there
	is one, and otherwise the first display. The picture is black outside the
	display's *hours* only if you give *--date* and no *--scene*. It does
	not write over a file that the sign uses, and nor does *screenshot*.

*bench* [_FILE_]
	Draw whole frames as fast as possible. Print the time for one, the colour
	path, the kernels and the cores used, and whether this machine holds the
	refresh rate: it does if drawing takes at most 75% of a frame. This draws
	into ordinary memory; on a real display, watch *missed* in *status*.

*outputs*
	List the graphics cards, their connectors and the modes on offer, marking the
	one that *mode = auto* takes. This needs root or the group _video_.

# COMMANDS TO THE DAEMON

The service answers only to root, so use *sudo*.

*status*
	Say what each display shows, how many frames it has missed, and what is
	wrong now.

*health*
	Print a line for each thing that is wrong now, and fail if one is an _error_:
	there is no daemon, the file was rejected or does not load, a layer is missing
	or no longer follows its file, or a display is dark while it is due to be on.
	A _warning_ is what a layer lacks, such as a font; a broken layer of an
	expired scene; a mode other than the one asked for; or over 1% of the last
	minute's frames missed.

*metrics*
	Print the status in Prometheus's text format. With no daemon it prints
	parallaxd_up 0, and fails.

*reload*
	Have the daemon read its file and art again, and wait for the result. If the
	file is rejected, print the messages and fail; the old picture goes on.

*screenshot* _OUT.png_
	Save what a display shows. The file is written with your own rights.

*show* _SCENE_
	Show this scene in place of the schedule, until *resume*. Input can still
	visit other scenes.

*next*
	Start the next scene's turn now, passing over scenes with *when = never*.
	After *show*, hold the next scene instead.

*on*, *off*
	Keep the screen powered, or not, whatever *hours* says, until *resume*.

*resume*
	Undo *show*, *on* and *off*. A restart undoes them too; a reload does not.

# OPTIONS

*--size* _WxH_
	For *check*, *render* and *bench*: the panel's size before *rotate*, so a
	portrait screen is still 1920x1080. That is the default.

*--rate* _HZ_
	For the same three: the refresh rate, 60 by default.

*--date* _2027-03-01T09:30:00_
	For the same three: the local time at frame 0, for schedules, clocks and
	walls. The seconds may be left out. The default is now. A fade that the
	schedule has under way at that time is shown. One that begins exactly then is
	skipped if it is shorter than a minute, so that 11:00 shows what is due at 11.

*--scene* _NAME_
	For the same three: this scene, whatever the schedule says.

*--display* _NAME_
	For the same three: this *[display* _NAME_*]*, even if its *host* is another
	machine. For *show*, *next*, *on*, *off* and *resume*: this display and not
	all. For *screenshot*: this one and not the first.

*-o*, *--output* _OUT_
	For *render*. The ending chooses the format: _.png_ is one frame, _.webp_ a
	lossless animation, and _.y4m_ uncompressed video. *-o -* writes that video
	to standard output.

*--frame* _N_
	For *render* and *bench*: the first frame, 0 by default.

*--frames* _K_
	For *render* and *bench*: how many. By default an animation lasts five
	seconds, and *bench* draws 600.

*--panel*
	For *render* and *screenshot*: the picture as it goes to a rotated panel, and
	not upright as a viewer sees it.

*--json*
	For *check*, *status* and *bench*: print one JSON object.

*--strict*
	For *check* and *health*: fail on a warning too.

*--socket* _PATH_
	The daemon's socket. The default is that of a daemon which you have started,
	if there is one, and otherwise the service's.

*--version*, *-h*, *--help*
	Print the version, or the commands and options, and exit.

# JSON

*status --json* has:

*file*, *showing*
	The INI file's path, and what is on the screen: "file", "last-good" or
	"card" for the error screen.

*reloads*, *error*
	How many reloads were accepted; and null, or why the last load was rejected.

*config_sha256*
	Of the INI text that shows; null for the error screen.

*version*, *uptime_s*
	The daemon's, and for how many seconds it has run.

*problems*
	What *health* lists. Each has a *severity*, "error" or "warning"; the name of
	its *layer*, or null; the *file* at fault; and a *message*.

*kernels*
	The set of drawing kernels in use.

*waiting*
	A sentence for each display that shows nothing, with the reason.

*displays*
	An object for each of the others, with *name*, *connector*, *width*,
	*height*, *refresh_hz*, *warning*, *frames*, *missed*, *draw_ms*, *threads*,
	*powered*, *held*, *scene*, *color_path* and *layers*. Each layer that shows
	has a *name*, its offsets *x* and *y* in screen pixels, and its *text* if it
	has any. *frames* stands still while nothing moves. *draw_ms* is the recent
	time to draw into the display's own buffers.

*check --json* has *problems*, each with its *line*, *severity* and *message*;
and *scenes*, each with its *name*, *memory_bytes* and *layers*. A layer has a
*name*, and its *text* at *--date* or null.

*bench --json* has *ms_per_frame*, *worst_ms*, *holds_rate*, *frames*, *width*,
*height*, *threads*, *scene*, *color_path* and *kernels*.

# ENVIRONMENT

*TZ*, the locale and the variables that begin with PARALLAXD, as in
*parallaxd*(8).

# EXIT STATUS

0 if the command did its work, 1 if it failed or the file was rejected, and 2
for a wrong command line.

# EXAMPLES

See the menu of a Monday morning, and make a video of a sign:

```
parallaxctl render cafe.ini -o breakfast.png --date 2027-03-01T08:00:00
parallaxctl render sign.ini -o - --frames 1800 | ffmpeg -i - sign.mp4
```

# SEE ALSO

*parallaxd*(8), *parallaxd.ini*(5), *parallax-preview*(1)
