"""The manual and the bash completion say what the code does."""

import json
import re
import subprocess
import textwrap

import numpy as np
import pytest

from harness import BUILD, ROOT, Sign, ctl
from service import Daemon

DOCS = ROOT / "docs"
MARKDOWN = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])
MAN_PAGES = sorted(DOCS.glob("*.scd"))
PROGRAMS = {"parallaxd": 8, "parallaxctl": 1, "parallax-preview": 1}


def name_of(path):
    return path.name


def keys_in_code():
    """{(section, key): its default, or None}"""
    source = (ROOT / "daemon/config/keys.c").read_text().replace('BINDING_PREFIX "', '"key.')
    shared = re.search(r"#define ART_KEYS((?:.*\\\n)*.*)", source)[1]
    row = re.compile(r'\{"([\w.]+)", &\w+, \w+\([^)]*\)(?:, "([^"]*)")?')
    keys = {}
    for section, table in re.findall(r"struct key (\w+)_keys\[\] = \{(.*?)\n\};", source, re.S):
        table = table.replace("ART_KEYS", shared)
        rows = row.findall(table)
        assert len(rows) == table.count("&value_"), f"a row of {section}_keys is not understood"
        keys |= {(section, key): default or None for key, default in rows}
    return keys


def keys_in_manual():
    """[((section, key), what its first line says of the default)]"""
    keys, sections = [], set()
    for line in (DOCS / "parallaxd.ini.5.scd").read_text().splitlines():
        if line.startswith("# "):
            sections = set(re.findall(r"\[(\w+)", line))
        elif entry := re.match(r"\*([\w.]+)\* = [^(]*(.*)", line):
            keys += [((section, entry[1]), entry[2]) for section in sections]
    return keys


def test_each_key_is_described_once():
    assert sorted(key for key, _ in keys_in_manual()) == sorted(keys_in_code())


def test_defaults_are_those_of_the_code():
    described = dict(keys_in_manual())
    defaults = {key: value for key, value in keys_in_code().items() if value}
    assert defaults
    for key, value in defaults.items():
        assert re.findall(r"\*(.*?)\*", described[key]) == [value], key


def snippets():
    """The literal blocks that are marked as INI or, in a man page, start with a section."""
    for page in MARKDOWN + MAN_PAGES:
        text = page.read_text()
        opening = "```ini\n" if page in MARKDOWN else r"```\n(?=\[)"
        for block in re.finditer(opening + "(.*?)```", text, re.S):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(textwrap.dedent(block[1]), id=f"{page.name}:{line}")


def values_of(key, snippet):
    return re.findall(rf"^(?:{key}) *= *(\S+)", snippet, re.M)


@pytest.mark.parametrize("snippet", snippets())
def test_snippet_loads_without_a_warning(snippet, tmp_path):
    sign = Sign(tmp_path)
    sign.write(snippet if "[layer" in snippet else snippet + "[layer any]\nfill = red\n")
    for name in values_of("image|mask", snippet):
        sign.picture(name, np.arange(256).reshape(16, 16), palette=np.arange(768) // 3)
    for name in values_of("text_file", snippet):
        (tmp_path / name).write_text("Words\n")
    for name in values_of("map", snippet):
        (tmp_path / name).write_text("".join(values_of("char", snippet)))
    # A display that is named is checked whatever its host.
    displays = re.findall(r"^\[display (\w+)", snippet, re.M)
    for options in [("--display", name) for name in displays] or [()]:
        result = sign.check(*options)
        assert (result.returncode, result.stderr) == (0, "")


def help_of(program):
    path = BUILD / "daemon" / program
    if program == "parallax-preview" and not path.exists():
        pytest.skip("built without the preview")
    return subprocess.run([path, "--help"], capture_output=True, text=True, check=True).stdout


def options_in_help(program):
    heads = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", help_of(program), re.M)
    return {option for head in heads for option in head if option}


def commands_in_help():
    return set(re.findall(r"^  ([a-z]+) ", help_of("parallaxctl").split("Commands:")[1], re.M))


def terms_in_manual(program, heading):
    """The bold words of the lines that head an indented description, in those sections."""
    page = (DOCS / f"{program}.{PROGRAMS[program]}.scd").read_text()
    text = "".join(part for part in page.split("\n# ") if part.startswith(heading))
    heads = re.findall(r"^\*.*(?=\n\t)", text, re.M)
    return {term for head in heads for term in re.findall(r"\*(.*?)\*", head)}


@pytest.mark.parametrize("program", PROGRAMS)
def test_manual_has_the_options(program):
    assert terms_in_manual(program, "OPTIONS") == options_in_help(program)


def test_manual_has_the_commands():
    assert terms_in_manual("parallaxctl", "COMMANDS") - {"-o"} == commands_in_help()


def test_manual_has_the_json_members(tmp_path):
    sign = Sign(tmp_path)
    sign.write("[layer words]\ntext = Hello\nfont = Nonesuch\n")
    daemon = Daemon(sign.ini)
    try:
        daemon.wait_for("READY")
        status = daemon.status()
    finally:
        daemon.close()
    bench = json.loads(ctl("bench", sign.ini, "--size=64x48", "--frames=1", "--json").stdout)
    display = status["displays"][0]
    section = (DOCS / "parallaxctl.1.scd").read_text().split("\n# JSON")[1].split("\n# ")[0]
    check = json.loads(sign.check("--json").stdout)
    scene = check["scenes"][0]
    described = [set(re.findall(r"\*(\w+)\*", part)) - {"health"}
                 for part in re.split(r"\*\w+ --json\*", section)[1:]]
    assert described == [{*status, *status["problems"][0], *display, *display["layers"][0]},
                         {*check, *check["problems"][0], *scene, *scene["layers"][0]}, set(bench)]


@pytest.mark.parametrize("page", MAN_PAGES, ids=name_of)
def test_man_page_formats_without_a_warning(page):
    roff = subprocess.run(["scdoc"], input=page.read_bytes(), capture_output=True, check=True)
    result = subprocess.run(["groff", "-man", "-Tutf8", "-ww", "-z"], input=roff.stdout,
                            capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def complete(line, folder=DOCS):
    """What bash offers at the end of the line."""
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        read -r _ _ function _ < <(complete -p "$1")
        $function "$1"; for word in "${COMPREPLY[@]}"; do echo "$word"; done"""
    words = re.sub("=(?=.)", "= ", line).replace("=", " =").split(" ")
    result = subprocess.run(["bash", "-c", script, DOCS / "parallaxd.bash", *words], cwd=folder,
                            capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return set(result.stdout.splitlines())


def long_options(program):
    return {option for option in options_in_help(program) if option.startswith("--")}


@pytest.mark.parametrize("program", ["parallaxd", "parallax-preview"])
def test_completion_has_the_options(program):
    assert complete(f"{program} -") == long_options(program)


def test_completion_has_the_commands():
    assert complete("parallaxctl ") == commands_in_help()


def test_completion_offers_each_command_its_own_options():
    source = (ROOT / "daemon/cli/parallaxctl.c").read_text()
    shared = re.search(r'#define SCENE_OPTIONS "(.*)"', source)[1]
    source = re.sub(r'SCENE_OPTIONS(?: "(.*?)")?,', rf'"{shared}\1",', source)
    own = dict(re.findall(r'\{"(\w+)",\s+"[^"]*",\s+"([^"]*)",', source))
    assert set(own) == commands_in_help()
    offered = set()
    for command, names in own.items():
        expected = {f"--{name}" for name in [*names.split(), "help", "version", "socket"]}
        assert complete(f"parallaxctl {command} -") == expected, command
        offered |= expected
    assert offered == long_options("parallaxctl")


@pytest.mark.parametrize("line, expected", [
    ("parallaxctl re", {"render", "reload", "resume"}),
    ("parallaxctl --socket art st", {"status"}),
    ("parallaxctl check ", {"art", "my sign.ini", "sign.ini"}),
    ("parallaxctl render sign.ini -o ", {"art", "shot.png"}),
    ("parallaxctl screenshot s", {"shot.png"}),
    ("parallaxctl render sign.ini --scene ", {"lunch", "late night"}),
    ("parallaxctl render sign.ini --scene=", {"lunch", "late night"}),
    ("parallaxctl render sign.ini --scene=lu", {"lunch"}),
    ("parallaxctl bench sign.ini --display ", {"left"}),
    ("parallaxctl bench absent.ini --display ", set()),
    ("parallaxctl bench --frames ", set()),
    ("parallaxd -c s", {"sign.ini"}),
    ("parallaxd --headless 19", {"1920x1080"}),
    ("parallax-preview m", {"my sign.ini"}),
])
def test_completion_of_values(line, expected, tmp_path):
    (tmp_path / "art").mkdir()
    for name in "my sign.ini", "shot.png", "notes.txt":
        (tmp_path / name).touch()
    (tmp_path / "sign.ini").write_text(
        "[display left]\n[scene]\n[scene lunch] ; noon\n  [ Scene late night ]\n[layer sky]\n")
    assert complete(line, tmp_path) == expected


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """[(file, anchor)] for its relative links and pictures."""
    links = re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"#]*)#?([^)"]*)', page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def test_links_lead_somewhere():
    broken = [(page.name, target.name, anchor)
              for page in MARKDOWN for target, anchor in links_of(page)
              if not target.exists() or (anchor and anchor not in anchors_of(target))]
    assert not broken


def test_readme_lists_every_page():
    listed = {target for target, _ in links_of(ROOT / "README.md")}
    assert {*DOCS.glob("*.md"), *MAN_PAGES} <= listed
