"""What the café serves. Each dish fills a picture of 600 by 440."""

from vector import at, disc, ellipse, faded, inside, line, picture, polar, shape

CHINA, CHINA_SHADE, CHINA_RIM = "#fffaf0", "#e6d8bf", "#cdbb9c"
GLAZE, GLAZE_SHADE = "#cf5b41", "#ad4330"
CRUST, CRUST_DARK, CRUST_LIGHT = "#e39b3f", "#b4652a", "#f7cb78"


def leaf(colour: str, vein: str) -> str:
    """It points up from its stalk, and is 60 long."""
    return (shape("M0,0C-24,-14 -18,-44 0,-60C18,-44 24,-14 0,0", colour)
            + line("M0,-4V-42", vein, 2))


def plate(radius: float) -> str:
    return (ellipse(0, 12, radius * 0.97, radius * 0.26, CHINA_RIM)
            + ellipse(0, 0, radius, radius * 0.26, CHINA)
            + ellipse(0, 0, radius * 0.72, radius * 0.17, CHINA_SHADE))


def steam() -> str:
    wisp = shape("M0,0C-34,-34 22,-52 -2,-96C40,-56 -10,-36 0,0", "#ffffff")
    return faded(0.75, at(-48, 0, wisp, scale=0.75), at(0, -6, wisp), at(46, 0, wisp, scale=0.7))


def cup() -> str:
    """It stands on the origin."""
    body = "M-135,-170C-135,-60 -90,0 -45,6H45C90,0 135,-60 135,-170Z"
    heart = "M0,22C-84,0 -56,-32 0,-13C56,-32 84,0 0,22"
    return (plate(205) + line("M122,-138C205,-160 205,-52 96,-48", GLAZE_SHADE, 22)
            + shape(body, GLAZE)
            + inside("cup", body, shape("M85,-170C85,-70 50,-10 -20,10H140V-170", GLAZE_SHADE))
            + line("M-108,-116Q-100,-72 -74,-44", "#ea8c6c", 10)
            + ellipse(0, -170, 136, 44, CHINA) + ellipse(0, -168, 122, 35, "#7b4020")
            + ellipse(0, -167, 108, 29, "#c0803f") + at(0, -168, shape(heart, CHINA))
            + at(0, -168, line("M0,10C-42,-2 -30,-14 0,-4C30,-14 42,-2 0,10", "#d9a566", 3))
            + at(0, -222, steam()))


def croissant() -> str:
    outline = "M-46,-52Q0,-86 46,-52Q50,10 22,54Q0,66 -22,54Q-50,10 -46,-52Z"
    roll = (line(outline, CRUST_DARK, 8) + shape(outline, CRUST)
            + shape("M-36,-46Q0,-72 36,-46Q36,-28 32,-16Q0,-40 -32,-16Q-36,-28 -36,-46",
                    CRUST_LIGHT)
            + line("M-24,10Q0,-4 24,10M-17,32Q0,24 17,32", "#cd7f32", 4))
    return "".join(at(*polar(150, side * angle, (0, 150)), roll, scale=size, turn=side * angle)
                   for angle, size in ((71, 0.4), (54, 0.62), (30, 0.86)) for side in (-1, 1)
                   ) + at(0, 0, roll, scale=1.08)


def bread() -> str:
    return (ellipse(8, 8, 72, 50, CRUST_DARK) + ellipse(0, 0, 72, 50, CRUST)
            + ellipse(0, 0, 62, 41, "#fdebc3")
            + "".join(ellipse(x, y, r, r * 0.6, "#e9c98f") for x, y, r in (
                (-30, -8, 9), (4, -20, 6), (28, 2, 10), (-6, 12, 7), (-32, 18, 4), (16, 25, 4))))


def raspberry() -> str:
    beads = [(-12, 0), (0, 3), (12, 0), (-16, -12), (16, -12), (-5, -10), (6, -10), (-10, -23),
             (10, -23), (0, -29), (0, -20)]
    return "".join(disc(x, y, 8.5, "#b3213f") + disc(x - 1, y - 2, 5, "#e4495f") for x, y in beads)


def coffee() -> str:
    return picture(600, 440, at(300, 362, cup(), scale=1.08))


def breakfast() -> str:
    return picture(600, 440, at(410, 286, cup(), scale=0.84), at(225, 364, plate(215)),
                   at(225, 288, croissant(), scale=1.02))


def lunch() -> str:
    body = "M-200,-160C-196,-60 -130,-6 -70,6H70C130,-6 196,-60 200,-160Z"
    basil = leaf("#4f9440", "#2f6b33")
    dots = (disc(x, -58 - x * x / 620, 7, CHINA) for x in range(-160, 161, 40))
    bowl = (shape(body, "#4c9aa8")
            + inside("bowl", body, shape("M140,-160C130,-70 70,-10 -20,10H210V-160", "#387d8d"))
            + "".join(dots) + ellipse(0, -160, 201, 62, CHINA)
            + ellipse(0, -157, 184, 51, "#bd3f28") + ellipse(0, -153, 172, 44, "#e35f35")
            + line("M-4,-154C40,-166 62,-140 4,-136C-84,-134 -84,-176 4,-177"
                   "C110,-177 140,-138 70,-125", "#ffe9cf", 7)
            + "".join(at(-34, -152, basil, turn=turn, scale=0.9) for turn in (-70, -8, 56))
            + "".join(disc(x, y, 3, "#6e2a1c") for x, y in ((-120, -150), (-96, -134), (130, -160)))
            + at(0, -228, steam()))
    return picture(600, 440, at(300, 350, plate(280)), at(270, 342, bowl),
                   at(490, 306, bread(), turn=-38), at(436, 346, bread(), turn=-14))


def cake() -> str:
    layers = (("#5b2f22", 147), ("#fff0d8", 113), ("#5b2f22", 96), ("#e4667a", 66),
              ("#5b2f22", 47), ("#c98a45", 18))
    side = "".join(shape(f"M-190,{10 - top}L150,{40 - top}V40L-190,10Z", colour)
                   for colour, top in layers)
    whole = (side + shape("M150,-107Q196,-128 200,-176V-30Q196,18 150,40Z", "#3f1f18")
             + shape("M-190,-137L90,-212Q176,-208 200,-176Q196,-128 150,-107Z", "#74402c")
             + line("M-120,-143L20,-180", "#9a6044", 7)
             + ellipse(104, -166, 58, 24, CHINA_SHADE) + ellipse(102, -174, 54, 22, CHINA)
             + at(118, -196, leaf("#5fa54c", "#2f6b33"), turn=48, scale=1.2)
             + at(104, -198, raspberry(), scale=1.35) + at(50, -152, raspberry(), scale=1.1))
    return picture(600, 440, at(300, 348, plate(280)), at(296, 330, whole, scale=1.05),
                   at(136, 380, raspberry()), at(184, 394, raspberry(), turn=60, scale=0.9))
