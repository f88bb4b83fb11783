parallaxd.ini(5)

# NAME

parallaxd.ini - what parallaxd shows

# DESCRIPTION

A sign is a stack of _layers_: pictures, colours, text and tile maps, each with
its own speed. A _scene_ is a choice of layers, and a _display_ shows scenes.
Only one layer is required; every other section has defaults.

```
[scene]
height = 180            ; scale the art so that 180 pixels fill the screen

[layer sky]             ; the first layer is at the back
fill = navy, orange

[layer hills]
image = hills.png
speed = 20 px/s

[layer greeting]
text = Open today until 6
left = center
top  = 10%
```

*parallaxctl check* lists every problem in a file, with its line.

The _panel_ is the display's own grid of pixels. The _screen_ is the upright
area that layers are placed in: the panel after *rotate* and inside *margin*, or
the whole wall, or the scene's canvas. A _scene pixel_ is a pixel of the art, as
*[scene]* scales it.

# SYNTAX

The file is UTF-8. A byte order mark, CRLF line ends and indentation do no harm.
Section types, keys and keywords may be in any case; the names that you give to
sections must match exactly.

Lines that begin with *#* or *;* are comments. So is the rest of a line from a
*;* with a space before it, or from a *#* with a space on both sides. To keep
those in a value, put the whole value in double quotes, which are dropped.
*text* takes all of its line, so no comment can follow it.

Only *text*, *when*, *hours* and *cycle* may be given more than once in a
section. A repeated section, an unknown key, and a key that does not apply to
its section's source are errors.

# VALUES

_number_
	Such as 12, -0.7 or 1/3, up to a million.

_length_
	Scene pixels, or a percentage of the screen along the same axis: 40, 10%.

_position_
	A length, which may be negative, or *center*.

_speed_
	Scene pixels a second, as 120 or 120 px/s; or for each refresh of the
	display, as 2 px/frame.

_colour_
	#rgb, #rrggbb, #rrggbbaa, or a CSS name such as teal or transparent.

_duration_
	500ms, 20s, 5min or 1h, up to 1000h. A number alone is seconds.

_boolean_
	yes, true, on or 1; no, false, off or 0.

_file_
	A path, absolute or from the INI file's folder.

_names_
	Names of sections, with commas between them.

_window_
	Days, dates and times of day, in that order and in local time. Any of the
	three may be left out:

	- Mon-Fri 11:00-15:00
	- Sat,Sun
	- 2027-12-01..2027-12-26 09:00-24:00
	- 2027-12-31

	The last date is inside the window, and the closing time is outside. A window
	over midnight counts for the day on which it opens, so Fri 18:00-02:00 ends
	early on Saturday. Times have 24 hours: 9:00-5:00 gives a warning.
	*always* is a window too, and so is *never*, which must stand alone.

_action_
	*show* _SCENE_, *next*, *previous*, or *resume* to go back to the schedule.
	*next* and *previous* step through the scenes in file order, passing over
	those whose time window is closed, but not those with *when = never*.

# [display] OR [display NAME]

Write one section for each screen, with names if there are several.

*device* = _card_ (default *auto*)
	A graphics card, such as /dev/dri/card1. *auto* searches them all. Card
	numbers can change between boots; the links in _/dev/dri/by-path_ do not.

*connector* = _name_ (default *auto*)
	Such as HDMI-A-1; *parallaxctl outputs* lists them. *auto* is the first that
	has a screen on it and belongs to no other display.

*mode* = _WxH_[@_HZ_] (default *auto*)
	*auto* is the screen's preferred mode, unless that is interlaced or below 50
	Hz and a smoother one is on offer. If the screen lacks the mode you name, it
	gets the best other one, with a warning.

*rotate* = 0 | 90 | 180 | 270 (default: as the kernel says the panel is mounted)
	Degrees by which the picture is turned clockwise on the panel. Touch turns
	with it.

*margin* = _pixels_ | _percentage_ (default *0*)
	A black border on all four sides, in panel pixels, for a TV that crops the
	edges. A percentage is of the width at the sides, and of the height above and
	below.

*hours* = _window_ (default *always*)
	When the screen is powered. Repeat the key for more windows. Dates that are
	all past give a warning.

*scenes* = _names_ (default: all)
	The scenes that this display may show.

*host* = _name_ (default: any machine)
	Use this section only on the machine with this host name, in full or up to
	its first dot. A file in which no display is for this machine is rejected.

*left* = _pixels_ (default *0*)++
*top* = _pixels_ (default *0*)
	Where this display's upright picture begins on the wall, in panel pixels.

# [wall]

With this section, layers are placed on one large screen, and each display shows
its part. All movement then follows the system clock; see *MOTION*.

*size* = _WxH_ (required)
	The whole wall in panel pixels, counting the gaps where bezels meet.

# [scene] OR [scene NAME]

If there are named scenes, a plain *[scene]* is not shown, and supplies the keys
that they leave out. One that sets *width*, *height* or *scale* inherits none of
the three.

*height* = _number_ (default: by *scale*)++
*width* = _number_ (default: by *scale*)
	One of them scales the scene so that this many scene pixels span the screen
	that way. Both together make a _canvas_ of that size in the middle of the
	screen, enlarged by the largest whole factor that fits, or shrunk to fit.
	Layers are cut off at its edges.

*scale* = _number_ (default *1*)
	The size of a scene pixel in screen pixels, in place of *width* and *height*.

*background* = _colour_ (default *black*)
	What shows behind the layers, and in the bars around a canvas.

*layers* = _names_ (default: all, in file order)
	From back to front. Each of several scenes needs this key. A layer may be in
	any number of them.

*when* = _window_ (default: whenever no other scene's window is open)
	Repeat the key for more windows. Scenes with an open window take turns, in
	file order. If there is none, those without *when* do. Failing that too, the
	first scene shows that does not say *never* and has not expired, and
	*parallaxctl check* warns of the gap. With *never*, a scene waits for an
	action or *parallaxctl show*.

	A scene has _expired_ once its dates are all past, unless that leaves no scene
	to show. What is wrong with its layers is then only a warning.

*duration* = _duration_ (default *30s*)
	The length of its turn, 100ms or more.

*fade* = _duration_ (default *500ms*)
	How long the scene before takes to dissolve into this one. 0 is a cut. A
	player that starts in the middle of that time goes on with the fade.

*palette* = _file_ (default: each picture's own)
	Recolours every indexed picture in the scene, index by index. The file is a
	GIMP _.gpl_, a JASC _.pal_, or an indexed PNG or GIF.

*color_mode* = auto | indexed | truecolor (default *auto*)
	This changes speed and memory, and never the picture. *indexed* draws with
	one byte a pixel and one palette. It is an error if the hard-edged layers
	have more than 256 colours between them; translucent layers and text do not
	count, and are blended on top. *auto* takes the path that should be faster,
	which depends on the CPU.

# [layer NAME]

A layer has exactly one source: *image* (see the next section), *fill*, *text*,
*text_file*, *clock* or *map*.

## Fills and maps

*fill* = _colour_[, _colour_]
	One colour, or a gradient from top to bottom. It is as wide and as tall as
	the screen, unless *width* or *height* says otherwise.

*map* = _file_
	A text file with a line for each row of cells and a character for each cell.
	A space is an empty cell, and any other character needs a *[tile]*. A cell
	holds one tile; to put one tile over another, use two layers.

*cell* = _WxH_ (default *8x8*)
	The size of a map's cell, in scene pixels.

## Text

Text is drawn at the screen's resolution, whatever the scene's scale. It wraps
at *width*, or at the screen's width. A tab, or *\\t*, pushes the rest of its
line to the line's end, as for a price. That is the left edge if the line's
first letter is of a right-to-left script, or it starts with the mark U+200F.

A vertical tab, a form feed, U+0085, U+2028 and U+2029 are line breaks. Other
control characters, and byte order marks, are left out.

Text that has a *speed* and no *width* is a _ticker_: its lines follow each
other along one row, *gap* apart, on an unbroken band of *background*. Give
right-to-left text a negative speed, which brings in its first line first. A
ticker that runs against the script of most of its letters gives a warning.

*text* = _words_
	One line. Repeat the key for more.

*text_file* = _file_
	UTF-8 text, which is shown anew whenever the file is saved, with no reload. An
	empty file shows nothing. While the file is missing or cannot be shown, the
	last text stays, and *parallaxctl health* says so. A missing file is only a
	warning to *check* and a reload, as it may yet come. A change that another
	machine makes over NFS is not noticed.

*clock* = _format_
	The local time, in the codes of *strftime*(3): %H:%M, or %A %-d %B. Write %%
	for a percent sign. %:z is the zone as +01:00. %e, %k and %l pad with a space
	as wide as a digit, and %p is in capitals, even in a language that has no AM
	and PM.

	Names are in the language of *LC_ALL*, *LC_TIME* or *LANG*. If that locale is
	not installed they are in English, with a warning. Nothing shows while the
	system's clock says a year before 2025, as on a board with no battery that has
	not yet been told the time.

*font* = _name_ (default *Sans*)
	A family and a style, such as DejaVu Serif Bold Italic; *fc-list*(1) lists
	them. A missing font or character gives a warning. What Sans and Serif stand
	for changes with the fonts that are installed, so name one where the layout
	matters.

*size* = _length_ (default *5%*)
	The font's em. Here and in *outline* and *padding*, a percentage is of the
	screen's height.

*color* = _colour_ (default *white*)
	Of the letters.

*align* = left | center | right (default: the side on which the script starts)
	Of the lines within the text's box. *left* and *right* place the box itself.

*outline* = _length_ [_colour_] (default *0*)
	A line around the letters, black unless you name a colour.

*background* = _colour_ (default *transparent*)
	Of the text's box.

*padding* = _length_ (default *0*)
	Space between the text and the edges of its box.

*markup* = _boolean_ (default *no*)
	Read the text as Pango markup, such as <b>bold</b>. Otherwise < and & are
	ordinary characters. A missing font that it names gives a warning.

## Place and size

*left* = _position_ (default *0*)++
*right* = _position_
	The distance from that edge of the screen to the same edge of the layer,
	before it moves. Give one of the two.

*top* = _position_++
*bottom* = _position_ (default *0*)
	Likewise. With neither, a layer stands on the bottom of the screen.

*width* = _length_ (default: the source's)++
*height* = _length_ (default: the source's)
	A picture or map keeps its shape if you give one, and is stretched if you
	give both. For text they size the box, with the lines in the middle of its
	height.

*fit* = cover | contain (default: neither)
	Scale a picture, keeping its shape, into the middle of *width* by *height*,
	each of which is now the screen's if left out. *cover* fills that box and
	crops the rest; *contain* shows all of the picture.

*watch* = _boolean_ (default *no*)
	Show an *image* anew whenever it, its *mask* or a file that it draws is saved,
	as *text_file* does. While it cannot be shown, the last picture stays.

*repeat* = x | y | both | none (default: along each axis with a speed)
	Lay copies end to end. A moving layer that does not repeat leaves the screen
	altogether, then comes in again at the other side.

*gap* = _length_ (default *0*, or 2 em in a ticker)
	The space between copies.

*opacity* = _percentage_ (default *100%*)
	Of the whole layer.

## Touch

*depth* = _number_ (default: by its speed; *0* for text and for still layers)
	How much of a drag the layer follows: 1 stays under the finger, and 0 ignores
	it. By default the fastest picture or map has 1, and the others their share
	of its speed. A layer is dragged along the axes on which it moves or repeats,
	or else sideways. A drag moves only the layers of the scene that is showing;
	one that other scenes list too keeps its new place in those.

*tap* = _action_ (default: none)
	What a tap on this layer does. It must land on a pixel that is not clear, or
	anywhere in the box of a text. The frontmost layer with an action takes it.

# PICTURES AND SPEED, IN [layer] AND [tile]

*image* = _file_
	PNG, JPEG, WebP, GIF or SVG, or anything else that gdk-pixbuf reads, such as
	BMP and TIFF. Its own transparency is used. An animated GIF or WebP loops for
	ever, and a delay of 10 ms or less in it counts as 100 ms. An animated PNG
	shows its first frame, with a warning.

	A file that has all its pixels is shown, whatever is missing or extra after
	them, and a half-copied one is an error. So is an SVG that would lose some of
	its content; one that loses an effect or a font gives a warning.

*mask* = _file_ (default: none)
	A picture of the same size, which replaces the image's transparency: black is
	solid, white is clear, and grey lies between. An indexed mask with just the
	indices 0 and 255 goes by index, 255 being clear, whatever their colours.

*transparent* = _colour_ | _index_ (default: none)
	Also make this colour clear, or this palette index from 0 to 255. The image
	keeps its own transparency. This cannot stand beside *mask*.

*frames* = _count_ (default *1*)
	Cut the image into this many frames of equal width, and play them from left
	to right.

*fps* = _number_ (default *10*)
	How many of those *frames* are shown in a second.

*cycle* = _FIRST_-_LAST_ _STEPS_/s (default: none)
	Rotate the colours of these palette indices, as in 32-47 8/s. Each step moves
	a colour to the next higher index, or lower if _STEPS_ is negative. Repeat
	the key for more ranges. It needs an indexed image, affects no other layer,
	and scales as *nearest* does.

*filter* = auto | nearest | smooth (default *auto*)
	How the picture is scaled. *auto* keeps hard pixels when it enlarges a
	picture of 256 colours or fewer, and is smooth otherwise. A JPEG, a lossy
	WebP, and a picture in more than 32 greys (whatever their alpha) and no other
	colour, count as photographs and are smooth too. On a map, it applies to the
	tiles that do not say.

*speed* = _speed_ (default *0*)++
*speed_y* = _speed_ (default *0*)
	To the left, and upwards; negative is right, and down. Any layer may have
	them. In a tile they move the pattern, on top of *follow*.

# [tile NAME]

A tile draws cells of the maps, from an *image* or a *charset*. Its picture is a
pattern that can slide within those cells, so that they look like openings on to
something further away.

```
[layer wall]
map   = wall.txt
speed = 40 px/s

[tile brick]
char  = B
image = brick.png

[tile window]
char   = .
image  = stars.png
follow = 25%
```

*char* = _characters_ (required)
	One character, such as ~. If the picture is larger than a cell, it is
	repeated across the whole map, and each such cell shows the piece that lies
	there. Or a character for every cell of the picture, with / between the rows,
	such as AB/CD; that block can then be put anywhere.

*follow* = _percentage_ (default *100%*)
	The share of the map's movement, and of a drag, that the pattern makes. At 0%
	it stands still on the screen while its cells pass over it.

*charset* = _file_
	Commodore 64 characters of 8 by 8 pixels, 8 bytes each, with or without a
	load address of 2 bytes in front.

*codes* = _list_ (default: 0, 1, 2 and so on)
	Which character of the *charset* each one in *char* shows, in decimal or as
	$41.

*colors* = _colours_ (required with *charset*)
	Two, for the bits 0 and 1. Or four, for multicolour characters, whose pixels
	are twice as wide and are the bit pairs 00, 01, 10 and 11.

# [input]

Touch screens, mice and keyboards may be plugged in at any time. A touch screen
acts on the display whose connector its udev property WL_OUTPUT names, or else
on the first. Keys act on all displays. A mouse has no cursor.

*drag* = _boolean_ (default *no*)
	Let a finger or the left button pull the layers along, and fling them. A drag
	does not count as a tap. Not on a wall.

*tap* = _action_ (default: none)
	What a tap does if no layer takes it.

*key.NAME* = _action_ (default: none)
	What a key or button does, as in key.pagedown = next. The names are the
	kernel's, from _linux/input-event-codes.h_; KEY\_ or BTN\_ may be left off.
	So key.right is the arrow key, and key.btn_right the mouse button.

*idle* = _duration_ (default *60s*)
	After this long without input the schedule takes over again, and layers that
	have no speed slide back from a drag.

*console* = _boolean_ (default *no*)
	Let Ctrl+Alt+F1 to F12 switch to a login console, and back. Without it, the
	only way into a running player is over the network.

# PIXELS

Layers are drawn from back to front as (screen AND mask) OR picture. Only the
mask makes a pixel clear: black, and index 0, are colours like any other.

Where a layer is translucent, its colour s is multiplied by its alpha a once, at
load. Each channel over d is then s + (d \* (255 - a) + 127) / 255, rounded
down. Values are sRGB, and are mixed as they stand. A picture is turned upright
by its EXIF data, and converted from its ICC colour profile or from CMYK. One
with no profile, or an sRGB one, keeps its values, whatever gamma it states. An
indexed one keeps its indices.

A picture w pixels wide at scale k is shown round(w \* k) wide, a half rounding
up. If that is W, *nearest* fills column i from the picture's column
floor((i + 0.5) \* w / W). *smooth* averages to shrink and interpolates to
enlarge, and leaves no seam between repeats. Rows are treated like columns.
*center* rounds down.

# MOTION

Layers move in whole screen pixels, however large the art's pixels are. At v
screen pixels a frame, a layer has moved floor(n \* v) by frame n. That is exact
integer arithmetic, so nothing drifts in a year. n counts the display's
refreshes, so a late frame is skipped and the pace is kept.

Motion is smoothest when v is a whole number, or one over a whole number. A
speed in px/s that comes within 0.5% of such a value is rounded to it, so 60
px/s is as even at 59.94 Hz as at 60.

A moving layer keeps its place through a reload or a change of scene, as long as
it keeps its name. It also moves on while it is not shown.

On a wall, the place of a layer is its speed times the Unix time, with 1
px/frame taken as 60 px/s and nothing rounded to the refresh rate. Animations
and the turns of scenes go by the same clock, so players agree as well as their
clocks do. A layer on a wall jumps when you change its speed.

# LIMITS

A file that passes a limit is rejected, with a message that names the limit.

- The INI file: 1 MiB, 256 layers, 64 scenes, 256 displays and 4096 tiles.
- One section: 1000 lines each of *when*, *hours* and *cycle*.
- A picture: 2 GiB, 65535 pixels a side, and 128 megapixels. A JPEG may have 64
  times as many if it is shown small enough. An SVG is drawn at up to 32767 a
  side, and may draw 1000 files.
- Decoding: 20 seconds a frame, and one more for each 2 megapixels. A disk or
  server has 5 seconds to answer.
- A map: 65535 cells a side, in a file of 16 MiB.
- Text: 64 KiB in a layer, and an em of 2048 screen pixels. Text may be 16777216
  screen pixels tall, and a ticker as long; other text 32767 wide.
- A screen or wall: 32768 pixels a side.
- Memory: half of the RAM, or of the process's limit if that is lower. During a
  reload this has to hold the old scenes, the new ones and the decoders. Pictures
  with the same contents are shared.

# SEE ALSO

*parallaxd*(8), *parallaxctl*(1), *parallax-preview*(1)

Commented examples are in _/usr/share/parallaxd/examples_, or under _/usr/local_
after a build from source.
