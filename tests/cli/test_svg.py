"""An SVG never loses content in silence."""

import base64
import gzip
import shutil

import numpy as np
import pytest
from PIL import Image

import fonts
from harness import assert_same, emulated
from samples import assert_names, noise, section, write_layer
from service import wait_until
from test_found_files import ART, ORIENTED, SIZE, SWAPPED, WHOLE, WITH_PROFILE, encode

pytestmark = pytest.mark.skipif(emulated(), reason="the emulated system has no MIME database")

RED = '<rect width="48" height="32" fill="red"/>'
WORDS = "Fresh bread"


def svg(body, size='width="48" height="32"'):
    return ('<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'{size}>{body}</svg>')


def write(sign, body, size='width="48" height="32"', keys="", scene=""):
    (sign.path / "art.svg").write_text(svg(body, size))
    write_layer(sign, f"image = art.svg; {keys}", scene)


def image(address, keys='width="48" height="32"'):
    return f'<image {keys} xlink:href="{address}"/>'


def embedded(contents, type="image/png"):
    return image(f"data:{type};base64,{base64.encodebytes(contents).decode()}")


def turned():
    tags = Image.Exif()
    tags[0x112] = 3
    return ORIENTED["png"](tags)


PICTURES = {
    "png": (WHOLE["png"][0], ART),
    "png with no end": (WHOLE["png"][0][:-12], ART),
    "webp": (encode(ART, "WEBP", lossless=True), ART),
    "gif": (WHOLE["gif"][0], ART),
    "bmp": (WHOLE["bmp"][0], ART),
    "turned": (turned(), ART[::-1, ::-1]),
    "profile": (WITH_PROFILE["png"](SWAPPED), ART[..., [1, 0, 2]]),
    "jpeg with a profile": (encode(np.full_like(ART, (200, 40, 90)), "JPEG", icc_profile=SWAPPED),
                            np.full_like(ART, (40, 200, 90))),
    "svg": (svg(RED).encode(), np.full_like(ART, (255, 0, 0))),
}


@pytest.mark.parametrize("kind", PICTURES)
@pytest.mark.parametrize("way", ["linked", "embedded under a wrong type"])
def test_a_picture_in_it_is_drawn(sign, kind, way):
    contents, expected = PICTURES[kind]
    (sign.path / "my photo").write_bytes(contents)
    write(sign, image("my%20photo") if way == "linked" else embedded(contents, "img/png"))
    assert_same(sign.render(SIZE), expected, tolerance=3)
    assert sign.check().stderr == ""


def test_a_file_of_over_10_megabytes(sign):
    padded = WHOLE["png"][0][:-12] + bytes(8_000_000) + WHOLE["png"][0][-12:]
    (sign.path / "art.svgz").write_bytes(gzip.compress(svg(embedded(padded)).encode(), 1))
    write_layer(sign, "image = art.svgz")
    assert_same(sign.render(SIZE), ART)


LOSSES = {
    "gone.png": image("gone.png"),
    "half-copied": embedded(WHOLE["jpeg"][0][:900], "image/jpeg"),
    "HEIC": embedded(b"\0\0\0\x18ftypheic" + bytes(99)),
    "not in or below": image("https://pictures.invalid/a.png"),
    "lost.png": f'<pattern id="p" width="1" height="1">{image("lost.png")}</pattern>'
                '<rect width="9" height="9" fill="url(#p)"/>',
    "other.svg": '<use href="other.svg#a"/>',
    "limit": image("art.svg"),
    "foreignObject": f'<foreignObject><p xmlns="http://www.w3.org/1999/xhtml">'
                     f"{WORDS}</p></foreignObject>",
    "flowRoot": f"<flowRoot><flowPara>{WORDS}</flowPara></flowRoot>",
    "textPath": f'<path id="p" d="M0 9H48"/><text><textPath href="#p">{WORDS}</textPath></text>',
    "<altGlyph>": f"<switch><text><altGlyph>{WORDS}</altGlyph></text></switch>",
    "<textPath>": f'<defs><text id="t"><textPath>{WORDS}</textPath></text></defs><use href="#t"/>',
    "meshgradient": '<meshgradient id="m"/><rect width="9" height="9" fill="url(#m)"/>',
    "hatch": '<hatch id="h" x="3"><hatchpath/></hatch><path d="M0 9H48" stroke="url(#h)"/>',
    "filtered.png": '<filter id="f"><feImage href="filtered.png"/></filter>'
                    '<rect width="9" height="9" filter="url(#f)"/>',
    "shown.png": f'<g visibility="hidden"><g visibility="visible">{image("shown.png")}</g></g>',
    "used.png": f'<g visibility="hidden"><g id="a">{image("used.png")}</g></g><use href="#a"/>',
    "tiny.png": f'<g transform="scale(0.01)" stroke-width="0">{image("tiny.png")}</g>',
    "faded.png": '<image href="faded.png" opacity="0.5" clip-path="url(#c)" mask="url(#k)"/>'
                 f'<clipPath id="c">{RED}</clipPath><mask id="k">{RED}</mask>',
    "clip.svg": '<clipPath id="c"><use href="clip.svg#a"/></clipPath>'
                '<rect width="9" height="9" clip-path="url(#c)"/>',
    "altGlyph": '<text visibility="hidden"><altGlyph visibility="visible">a</altGlyph></text>',
    "shape-inside": f'<text style="shape-inside:url(#r)"><tspan>{WORDS}</tspan></text>',
    "<foreignObject>": '<foreignObject><p style="background: conic-gradient(red, blue)" '
                       'xmlns="http://www.w3.org/1999/xhtml"/></foreignObject>',
    "feBlend": '<filter id="f"><feBlend mode="plus-lighter" in2="SourceGraphic"/></filter>'
               '<rect width="9" height="9" filter="url(#f)"/>',
}


@pytest.mark.parametrize("word", LOSSES)
def test_what_would_be_lost_is_an_error(sign, word):
    write(sign, RED + LOSSES[word])
    assert_names(sign, sign.rejection(), "image", "art.svg", word)


@pytest.mark.parametrize("body", [
    "<flowRoot><flowRegion><rect/></flowRegion><flowPara/></flowRoot>",
    f'<g style="display:none">{LOSSES["flowRoot"]}{LOSSES["textPath"]}</g>',
    f'<style>.off {{display: none}}</style><g class="off">{image("template.png")}</g>',
    f'<defs>{image("unused.png")}</defs>',
    '<switch><foreignObject requiredExtensions="editor">data</foreignObject><g/></switch>',
    '<a href="https://shop.invalid/"><g/></a>'
    '<editor:notes xmlns:editor="e"><editor:image/></editor:notes>',
    '<meshgradient id="m"><meshrow/></meshgradient><hatch id="h"/>',
    '<filter id="f"><feImage href="gone.png"/></filter>',
    '<g visibility="hidden">' + LOSSES["gone.png"] + LOSSES["foreignObject"]
    + LOSSES["textPath"] + "</g>",
    LOSSES["textPath"].replace("<text>", '<text visibility="hidden">'),
    image("data:image/png;base64,") + image("data:,"),
], ids=["empty", "hidden", "hidden by class", "unused", "switch", "link", "unused paint",
        "unused filter", "invisible", "invisible text", "no data"])
def test_what_editors_leave_behind_is_no_loss(sign, body):
    write(sign, RED + body)
    assert (sign.render(SIZE) == (255, 0, 0)).all() and sign.check().stderr == ""


@pytest.mark.parametrize("body, word", [
    ('<text font-family="Nonesuch-Bold, Nonesuch">a</text>', '"Nonesuch-Bold" is not installed'),
    ("<g style=\"font-family:'No Such', serif\"><text>a</text></g>", '"No Such" is not installed'),
    ("<style>text {font: bold 9px/1 Nonesuch}</style><text>a</text>", '"Nonesuch" is not'),
    ("<text>\U00013000</text>", "U+13000"),
    ('<filter id="f"><feSparkle/></filter><g filter="url(#f)">' + RED + "</g>", "feSparkle"),
    ('<g style="fill:var(--ink)"/>', '"fill"'),
    ('<g clip-path="circle(40%)"/>', '"clip-path"'),
    ('<animate attributeName="x"/>', "animated"),
    ("<style>@import url(https://fonts.invalid/a.css);</style>", "fonts.invalid"),
    ('<g stroke="red" style="fill:color(display-p3 1 0 0)"/>', '"fill"'),
    ('<path d="M0 0H9V9z" fill="url(#nothing)"/>', "gradient"),
    ('<g fill="url(paints.svg#a)"/>', "paints.svg"),
    ('<use href="#nothing"/>', "not there"),
    (f'<g mask="url(#nothing)">{RED}</g>', "not there"),
    (f'<g filter="url(#nothing)">{RED}</g>', "not there"),
    ('<path d="M0 0H9 Q V9z"/>', "a path"),
    ("<style>@keyframes a {to {opacity: 1}}</style>", "animated"),
    ("<style>g {fill: red}\n@media screen {g {fill: blue}}</style>", "@media"),
    ('<g transform="rotate(9)" transform-origin="24 16"/>', "transform-origin"),
    ('<g style="transform: rotate(9deg); transform-origin: center"/>', "transform-origin"),
    ('<text dx="0 9">ab</text>', '"dx"'),
    ('<text><tspan dy="0,9">ab</tspan></text>', '"dy"'),
    ('<text rotate="30">ab</text>', '"rotate"'),
    (f'<text style="inline-size:20px">{WORDS}</text>', "inline-size"),
], ids=lambda value: value[:20])
def test_a_lost_effect_or_font_is_a_warning(sign, body, word):
    write(sign, body if "rect" in body else body + RED)
    assert_names(sign, sign.check().stderr, "image", "warning", word)
    assert (sign.render(SIZE) == (255, 0, 0)).all()


@pytest.mark.parametrize("body", [
    '<text dx="5 0" dy="2.5" rotate="0 0" style="inline-size:0">ab</text>',
    '<text style="shape-inside:url(#r);inline-size:9px"><tspan x="0" y="9">a</tspan></text>',
    '<g transform="scale(2)" transform-origin="0 0" style="transform-origin: 0px 0px"/>',
    "<style>@media print {g {fill: blue}} @media (prefers-color-scheme: dark) {g {}}</style>",
    '<foreignObject><p style="background: none"/></foreignObject>',
    '<path d="M0 0H9V9z" style="fill:red;fill:color(display-p3 1 0 0);fill-opacity:1"/>',
    '<path d="M0 0H9" stroke="red" style="stroke: light-dark(rgb(255, 0, 0), rgb(0, 0, 0));"/>',
    '<path d="M0 0H9V9z" fill="url(#nothing) red"/>',
    '<g aria-label="see url(menu)"/>',
], ids=lambda value: value[:20])
def test_what_makes_no_difference_is_no_warning(sign, body):
    write(sign, body + RED)
    assert (sign.render(SIZE) == (255, 0, 0)).all() and sign.check().stderr == ""


def test_a_font_under_one_of_its_names_is_no_warning(sign):
    write(sign, '<text y="20" fill="red" font-family="DejaVuSerif-Bold, DejaVu Serif">é</text>')
    assert sign.check().stderr == "" and sign.render(SIZE).any()


@pytest.mark.parametrize("before", ["", '<feOffset dx="0"/>'])
def test_a_drop_shadow_is_drawn(sign, before):
    write(sign, f'<filter id="f" width="3" height="3">{before}<feDropShadow dx="6" dy="4" '
          'stdDeviation="0" flood-color="blue"/></filter>'
          '<rect x="10" y="10" width="10" height="10" fill="red" filter="url(#f)"/>')
    expected = np.zeros_like(ART)
    expected[14:24, 16:26] = 0, 0, 255
    expected[10:20, 10:20] = 255, 0, 0
    assert_same(sign.render(SIZE), expected)


def test_a_file_as_illustrator_writes_it(sign, tmp_path):
    (tmp_path / "secret").write_text('<rect width="48" height="32" fill="blue"/>')
    text = (f'<!DOCTYPE svg [<!ENTITY red "red"><!ENTITY outside SYSTEM "{tmp_path}/secret">]>'
            + svg(RED.replace("red", "&red;") + "&outside;"))
    for encoding in "utf-8", "utf-8-sig", "utf-16":
        (sign.path / "art.svg").write_text(text, encoding)
        write_layer(sign, "image = art.svg")
        assert (sign.render(SIZE) == (255, 0, 0)).all()


def test_default_attributes_come_from_the_file_alone(sign):
    (sign.path / "outside.dtd").write_text('<!ATTLIST rect opacity CDATA "0">')
    (sign.path / "art.svg").write_text(
        f'<!DOCTYPE svg SYSTEM "{sign.path}/outside.dtd" [<!ATTLIST rect fill CDATA "red">]>'
        + svg('<rect width="48" height="32"/>'))
    write_layer(sign, "image = art.svg")
    assert (sign.render(SIZE) == (255, 0, 0)).all() and sign.check().stderr == ""


@pytest.mark.parametrize("junk", [b"\njunk", bytes(8), b"<!-- cut", b"\xff\xfe<"])
def test_junk_after_its_end_is_passed_over(sign, junk):
    (sign.path / "art.svg").write_bytes(svg(RED).encode() + junk)
    write_layer(sign, "image = art.svg")
    assert (sign.render(SIZE) == (255, 0, 0)).all() and sign.check().stderr == ""


@pytest.mark.parametrize("text", [
    svg(RED)[:-1], svg(RED)[:-6], svg(RED)[:-6] + "\0" * 6, svg(RED + "<g>") + "junk",
    svg(svg(RED))[:-6], '<!DOCTYPE svg [<!ENTITY a "<g></g>">]>' + svg("&a;")[:-6],
], ids=["in the last tag", "before it", "padded", "unclosed", "nested", "after an entity"])
def test_one_that_does_not_reach_its_end_is_an_error(sign, text):
    (sign.path / "art.svg").write_text(text)
    write_layer(sign, "image = art.svg")
    assert_names(sign, sign.rejection(), "image", "art.svg")


@pytest.mark.parametrize("size", ['width="100%" height="100%"', ""])
def test_with_no_size_it_fills_its_box(sign, size):
    write(sign, '<rect width="100%" height="50%" fill="red"/>', size, "width = 100%; height = 100%")
    shot = sign.render(SIZE)
    assert (shot[:16] == (255, 0, 0)).all() and not shot[16:].any()


def test_with_no_size_it_is_as_large_as_its_drawing(sign):
    write(sign, RED, "", "fit = contain")
    assert (sign.render((96, 64)) == (255, 0, 0)).all()


@pytest.mark.parametrize("width, height, scene, keys", [
    (2.4, 1.6, "", "fit = contain"), (0.03, 0.02, "", "width = 48"), (2.4, 1.6, "scale = 20", "")])
def test_a_small_view_box_keeps_its_shape(sign, width, height, scene, keys):
    write(sign, f'<rect width="{height}" height="{height}" fill="red"/>',
          f'viewBox="0 0 {width} {height}"', keys, scene)
    shot = sign.render(SIZE)
    assert (shot[:, :32, 0] >= 254).all() and (shot[:, 32:] <= 1).all()


def test_at_start_it_shows_without_what_it_lacks_until_that_comes(sign, start):
    write(sign, RED + image("late.png"))
    daemon = start()
    assert (daemon.screenshot()[16:, :48] == (255, 0, 0)).all()
    assert "late.png" in daemon.errors()[0]["message"]
    sign.picture("late.png", ART)
    wait_until(lambda: not daemon.errors())
    assert_same(daemon.screenshot()[16:, :48], ART)


@pytest.mark.parametrize("body, name", [
    (image("linked.png"), "linked.png"), (image("parts/inner.svg"), "parts/linked.png"),
    ('<use href="parts/inner.svg#a"/>', "parts/inner.svg"),
    ('<style>@import "colors.css";</style><rect width="48" height="32"/>', "colors.css")])
def test_a_reload_sees_a_changed_link(sign, start, body, name):
    def paint(color):
        if name.endswith(".png"):
            Image.new("RGB", SIZE, color).save(sign.path / name)
        elif name.endswith(".css"):
            (sign.path / name).write_text(f"rect {{fill: {color}}}")
        else:
            (sign.path / name).write_text(svg(f'<g id="a">{RED.replace("red", color)}</g>'))

    (sign.path / "parts").mkdir()
    (sign.path / "parts/inner.svg").write_text(svg(image("linked.png")))
    (sign.path / "art.svgz").write_bytes(gzip.compress(svg(body).encode()))
    write_layer(sign, "image = art.svgz")
    paint("red")
    daemon = start("48x32")
    assert tuple(daemon.screenshot()[9, 9]) == (255, 0, 0)
    paint("blue")
    assert "failure" not in daemon.ask("reload")
    assert tuple(daemon.screenshot()[9, 9]) == (0, 0, 255)


def test_a_reload_sees_a_new_font(sign, start, tmp_path):
    write(sign, '<text y="28" font-size="30" fill="white" font-family="DejaVu Serif">Fig</text>')
    expected = sign.render(SIZE)
    daemon = start("48x32", env={"FONTCONFIG_FILE": fonts.configure(tmp_path, fonts.CORE[:1])})
    assert not np.array_equal(daemon.screenshot(), expected)
    # Behind a link, and outside all the folders that a decoder may read anyway.
    (tmp_path / "bought").mkdir()
    bought = shutil.copy(fonts.INSTALLED / "dejavu/DejaVuSerif.ttf", tmp_path / "bought")
    (tmp_path / "fonts/serif.ttf").symlink_to(bought)
    assert daemon.ask("reload") == {"warnings": None}
    assert_same(daemon.screenshot(), expected)


def test_the_same_file_in_two_folders_draws_each_ones_picture(sign):
    for number, name in enumerate(["one", "two"]):
        (sign.path / name).mkdir()
        (sign.path / name / "art.svg").write_text(svg(image("a.png")))
        sign.picture(f"{name}/a.png", noise(*SIZE, seed=number))
    sign.write(section("layer one", "image = one/art.svg")
               + section("layer two", "image = two/art.svg; left = 48"))
    assert_same(sign.render((96, 32)), np.hstack([noise(*SIZE, seed=0), noise(*SIZE, seed=1)]))
