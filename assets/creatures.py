"""The aquarium's animals. Each is drawn about the origin and faces left.

`beat` is where one that is animated is in its stroke, from -1 to 1.
"""

from math import sin
from random import Random

from vector import at, disc, ellipse, faded, inside, line, mix, polar, shape, through

INK = "#14212e"


def eye(x: float, y: float, radius: float, iris: str) -> str:
    return (disc(x, y, radius, iris) + disc(x, y, radius * 0.7, INK)
            + disc(x - radius * 0.25, y - radius * 0.3, radius * 0.22, "#ffffff"))


def turtle(beat: float) -> str:
    skin, shade, belly, scale = "#a9c07e", "#6f9166", "#f1e6b4", "#5f7a48"
    blade = "M-24,-8C-44,50 -6,116 112,158C84,112 52,70 30,0Q4,-24 -24,-8"
    flipper = shape(blade, skin) + line("M28,6C50,72 82,112 110,156", belly, 4) + "".join(
        at(x, y, ellipse(0, 0, size * 0.7, size, scale), turn=turn) for x, y, size, turn in (
            (-12, 20, 11, 0), (10, 16, 10, -10), (-6, 48, 13, -20), (17, 43, 11, -20),
            (10, 75, 13, -35), (32, 68, 10, -30), (32, 99, 13, -45), (49, 90, 8, -35),
            (57, 119, 12, -52), (81, 137, 9, -56)))
    paddle = "M-10,-14C30,-20 76,4 92,40C50,52 4,36 -16,10"
    shell = "M-128,-2C-104,-92 -10,-116 60,-96C124,-78 166,-28 186,16C80,44 -50,40 -128,-2Z"
    plates = ("M-108,-14L-84,-52L-52,-58L-40,4Z", "M-40,-60L-8,-72L26,-62L28,12L-28,6Z",
              "M38,-62L68,-64L96,-42L90,10L40,12Z", "M107,-38L130,-36L164,4L102,9Z",
              "M-80,-66L-40,-100L-14,-100L-16,-81L-48,-69Z",
              "M-4,-106L60,-100L62,-76L32,-73L-4,-83Z", "M73,-96L132,-62L128,-47L104,-51L73,-75Z")
    head = (shape("M-100,-22C-140,-26 -158,-52 -200,-50C-232,-48 -254,-28 -254,-10C-246,14 -206,20 "
                  "-176,20C-150,26 -130,44 -90,46Z", skin)
            + shape("M-251,-4Q-220,2 -196,-4Q-140,4 -100,24L-90,46C-130,44 -150,26 -176,20"
                    "C-206,20 -240,14 -251,-4", belly)
            + line("M-252,-6Q-222,3 -198,-5", scale, 3)
            + "".join(ellipse(x, y, rx, ry, scale) for x, y, rx, ry in (
                (-204, -43, 11, 4), (-182, -36, 9, 7), (-188, -19, 8, 7), (-168, -20, 7, 8),
                (-163, -33, 5, 4), (-150, -16, 5, 6)))
            + eye(-216, -25, 11, shade))
    return (at(-96, 22, shape(blade, shade), turn=32 - 16 * beat, scale=0.78)
            + at(120, 30, shape(paddle, shade), turn=26 + 8 * beat, scale=0.8)
            + at(146, 22, shape(paddle, skin), ellipse(44, 14, 13, 8, scale),
                 ellipse(68, 30, 9, 6, scale), turn=-8 * beat)
            + head + shape("M-120,4C-90,78 90,80 172,18Z", belly)
            + line("M-10,36V58M44,36L42,57M96,30L92,47", "#d3c188", 3)
            + shape(shell, "#dcb76a")
            + inside("shell", shell, *(line(plate, "#7a5230", 5) + shape(plate, "#7a5230")
                                       for plate in plates))
            + line("M-60,-42L-82,-20M-58,-40L-58,-10M-6,-54L-18,-8M-2,-54L12,-4M66,-48L54,-2"
                   "M70,-48L78,-4M122,-24L120,-2M124,-24L144,-2", "#a0723c", 5)
            + line("M-128,-2C-50,34 80,38 186,16", "#5d3f28", 12)
            + at(-78, 34, flipper, turn=-16 + 20 * beat))


def jelly(beat: float) -> str:
    rim, top = 132 + 12 * beat, -112 + 9 * beat
    fringe = "".join(f"M{rim * i / 20:.1f},{24 * (1 - (i / 20) ** 2) ** 0.5:.1f}"
                     f"q{i * beat * 0.6:.1f},24 {4 * sin(i * 2) - i * beat * 0.4:.1f},"
                     f"{46 + 7 * sin(i * 5):.1f}" for i in range(-20, 21))
    arms = ""
    for i, x in enumerate((-42, -14, 14, 42)):
        spine = [(x * (0.5 + t / 30) + t * 0.4 * sin(t / 5 + i * 2 + beat * 0.6), t * 4.6 - 14, t)
                 for t in range(36)]
        edges = [[(px + side * (14 - t * 0.36) * (1 + 0.25 * sin(t * 1.2 + side)), py)
                  for px, py, t in spine] for side in (-1, 1)]
        arms += shape(through(edges[0] + edges[1][::-1]), "#f0cdf0" if i % 2 else "#cfb3ea")
    bell = (f"M{-rim:.1f},0C{-rim:.1f},-70 -70,{top:.1f} 0,{top:.1f}"
            f"C70,{top:.1f} {rim:.1f},-70 {rim:.1f},0A{rim:.1f},25 0 0 1 {-rim:.1f},0Z")
    canals = "".join(f"M0,{top + 14:.1f}Q{rim * i / 4.4:.1f},-80 {rim * i / 4.4:.1f},"
                     f"{25 * (1 - (i / 4.4) ** 2) ** 0.5:.1f}" for i in range(-4, 5))
    horseshoe = line("M-9,12C-32,2 -20,-15 0,-15C20,-15 32,2 9,12", "#ee86c6", 8)
    return (line(fringe, "#dcecffb0", 1.8) + faded(0.85, arms) + shape(bell, "#d9e4ffb8")
            + line(canals, "#ffffff60", 2) + line(bell, "#f6f4ff", 4)
            + at(0, 5 * beat - 48, at(-25, -17, horseshoe, scale=0.85),
                 at(25, -17, horseshoe, scale=0.85), at(-31, 17, horseshoe, turn=190),
                 at(31, 17, horseshoe, turn=170))
            + at(0, 7 * beat, line("M-104,-44Q-90,-78 -58,-92", "#ffffff", 6)))


def clownfish(beat: float) -> str:
    orange = "#ff7f24"

    def fin(outline: str) -> str:
        return line(outline, INK, 9) + shape(outline, "#ff9638")

    body = ("M-150,4C-140,-50 -80,-76 -20,-72C40,-68 80,-40 118,-24V24C80,36 40,66 -24,68"
            "C-84,70 -142,50 -150,4Z")
    bands = ("M-92,-80Q-62,-4 -92,80H-66Q-32,-4 -62,-80Z",
             "M4,-80Q6,-36 -18,-4Q6,30 2,80H34Q44,0 34,-80Z", "M96,-50Q88,0 96,50H114V-50Z")
    return (at(110, 0, fin("M0,-20C30,-56 74,-52 74,0C74,52 30,56 0,20"), turn=7 * beat)
            + fin("M-58,-64C-44,-104 0,-100 18,-70C44,-102 96,-82 92,-30Z")
            + fin("M30,50C50,96 98,76 90,28Z") + fin("M-52,60C-48,108 -4,104 -14,62Z")
            + shape(body, orange)
            + inside("clownfish", body, ellipse(-20, 74, 150, 42, "#ffa347"),
                     *(line(band, INK, 9) + shape(band, "#fffdf6") for band in bands))
            + at(-44, 16, fin("M0,-6C30,-26 56,-14 52,12C46,38 16,34 0,8"), turn=14 + 16 * beat)
            + eye(-112, -14, 14, "#ffc46b") + line("M-149,10Q-138,18 -128,15", "#b8480f", 4))


def anemone(beat: float) -> str:
    """It stands on the origin."""
    rng = Random(1)
    shapes = [shape("M-76,10Q-104,-30 -84,-80H84Q104,-30 76,10", "#a63d8f")]
    for row, length in enumerate((112, 88, 58)):
        colour = mix("#c65aa6", "#ffb0cf", row / 2)
        for i in range(-9, 10):
            root = (i * 8.0, -58 + row * 8 - i * i * 0.2)
            angle = i * 9.5 + rng.uniform(-7, 7)
            bend = polar(length * 0.6, angle * 0.6, root)
            tip = polar(length * rng.uniform(0.85, 1.1), angle + 5 * beat, root)
            shapes += [line(f"{through([root])}Q{through([bend, tip])[1:]}", colour, 13),
                       disc(*tip, 7.5, mix(colour, "#fff6dc", 0.65))]
    return "".join(shapes)


def whale_shark() -> str:
    back, fins, spot = "#35597f", "#29476a", "#e3f1f7"
    body = ("M-400,-4C-404,-48 -330,-66 -200,-76C-40,-90 160,-44 316,-14V12C180,34 20,84 -160,76"
            "C-280,72 -404,58 -400,-4Z")
    rng = Random(2)
    spots = [disc(x + rng.uniform(-3, 3), y + rng.uniform(-3, 3), 2.4 if x < -220 else 3.6, spot)
             for x in (*range(-380, -220, 16), *range(-156, 310, 34)) for y in range(-76, 40, 17)]
    bars = "".join(f"M{x},-90q10,60 0,120" for x in range(-144, 290, 34))
    return (at(304, 0, shape("M0,-14C30,-40 60,-110 122,-144C108,-80 80,-30 64,0C74,24 88,54 92,88"
                             "C50,70 26,30 0,12", fins))
            + shape("M-20,-66C10,-100 40,-132 84,-138C72,-104 74,-76 96,-48Z", fins)
            + shape("M190,-34L232,-62L236,-24ZM190,28L232,54L232,20ZM60,54L112,88L112,44Z", fins)
            + shape(body, back)
            + inside("shark", body, line(bars, "#7899b5", 2),
                     line("M-180,-48Q40,-52 316,-8M-170,-14Q60,-14 316,0", "#5b7fa1", 3), *spots,
                     shape("M-404,6Q-300,24 -180,38Q40,44 320,6V100H-404", "#dcebf0"))
            + line("M-398,4Q-366,16 -334,16", INK, 5) + eye(-340, -6, 6.5, "#a9c4d6")
            + line("".join(f"M{x},-22q12,28 0,56" for x in range(-244, -180, 14)), "#1f3856", 3.5)
            + at(-170, 40, shape("M0,0C10,60 70,110 136,122C112,80 90,40 82,4Q40,-10 0,0", fins),
                 *(disc(x, y, 3, spot) for x, y in (
                     (24, 16), (50, 14), (70, 26), (44, 42), (70, 56), (74, 80), (98, 88)))))
