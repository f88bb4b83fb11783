"""The words of a clock: its codes, its language, and a time that cannot be trusted."""

import os
import subprocess

import pytest

from harness import assert_same
from lettering import write_text
from samples import assert_names
from service import wait_until

SIZE = (1200, 300)
DATE = "2027-03-01T14:05:09"
FIGURE_SPACE = "\u2007"
LOCALES = ["de_DE.UTF-8", "de_DE.ISO-8859-1", "ja_JP.EUC-JP", "th_TH.UTF-8", "fa_IR.UTF-8"]
MISSING = "xx_XX.UTF-8"


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    """Makes an environment in which only LOCALES are installed, from its other variables."""
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES:
        source, charset = name.split(".")
        subprocess.run(["localedef", "-i", source, "-f", charset, folder / name], check=True)
    unset = {name: "" for name in os.environ if name.startswith(("LC_", "LANG"))}
    # The C library never frees its copy of LOCPATH.
    return lambda **variables: {**unset, "LOCPATH": str(folder), "TZ": "Europe/Berlin",
                                "ASAN_OPTIONS": "detect_leaks=0", **variables}


def date(codes, env, charset="UTF-8"):
    return subprocess.run(["date", "--date", DATE, f"+{codes}"], env={**os.environ, **env},
                          capture_output=True, check=True, encoding=charset).stdout.rstrip("\n")


def assert_shows(sign, codes, words, env):
    __tracebackhide__ = True
    write_text(sign, [f"[{words}]"], size=20)
    expected = sign.render(SIZE, env=env)
    write_text(sign, [], f"clock = [{codes}]", size=20)
    assert_same(sign.render(SIZE, 0, "--date", DATE, env=env), expected)


@pytest.mark.parametrize("locale, codes", [
    ("C", " ".join(f"%{letter}" for letter in "aAbBCdDFgGhHIjmMpPrRsSTuUVwWxXyYzZ%")),
    ("C", "%^A %^b %#a %#Z %#p %-U %_W %0e %-j %_m %10A %5d %_5H %^10B %-Z"),
    ("C", "%EC %Ex %EX %Ey %EY %Od %OH %OU %OW %Oy"),
    ("C", "%:z %::z %:::z"),
    ("de_DE.UTF-8", "%A %B %^A %x %c"),
    ("de_DE.ISO-8859-1", "%A %B %9B %b %c"),
    ("th_TH.UTF-8", "%x %Ey %EY %EC %Ex %c"),
    ("ja_JP.EUC-JP", "%A %EY %Ex %Od %OH %x"),
    ("fa_IR.UTF-8", "%Od %OH %OU %x"),
])
def test_codes_are_those_of_date(sign, locales, locale, codes):
    env = locales(LANG=locale)
    assert_shows(sign, codes, date(codes, env, locale.partition(".")[2] or "ascii"), env)


@pytest.mark.parametrize("zone", ["America/St_Johns", "Asia/Kathmandu", "America/Lima", "UTC"])
def test_zones(sign, locales, zone):
    env, codes = locales(LANG="de_DE.UTF-8", TZ=zone), "%Z %z %:z %s %c"
    assert_shows(sign, codes, date(codes, env), env)


@pytest.mark.parametrize("locale, codes, words", [
    ("C", "%e %l %k", f"{FIGURE_SPACE}1 {FIGURE_SPACE}2 14"),
    ("C", "%S.%f", "09.000000"),
    ("de_DE.UTF-8", "%-I %p", "2 PM"),
    ("de_DE.UTF-8", "%^B", "MÄRZ"),
    ("fa_IR.UTF-8", "%-Od %OY", "۱ ۲۰۲۷"),
])
def test_words_that_are_not_those_of_date(sign, locales, locale, codes, words):
    assert_shows(sign, codes, words, locales(LANG=locale))


@pytest.mark.parametrize("codes", ["%H:%", "%H 5% off", "%Q", "%^Q", "%Ed", "%-"])
def test_a_mistyped_code_is_rejected(sign, codes):
    write_text(sign, [], f"clock = {codes}")
    assert_names(sign, sign.rejection(), "clock", "is not a clock's format", "%%")


@pytest.mark.parametrize("variables, codes", [
    ({"LANG": MISSING}, "%A %-d %B"),
    ({"LANG": "de_DE.UTF-8", "LC_TIME": MISSING}, "%H %^b"),
    ({"LC_TIME": "de_DE.UTF-8", "LC_ALL": MISSING}, "%x"),
    ({"LANG": MISSING}, "%EY"),
])
def test_a_missing_locale_is_a_warning(sign, locales, variables, codes):
    write_text(sign, [], f"clock = {codes}")
    result = sign.check("--date", DATE, env=locales(**variables))
    assert result.returncode == 0
    assert_names(sign, result.stderr, "clock", "warning", MISSING, "English", "locales")


@pytest.mark.parametrize("locale, codes", [
    (MISSING, "%H:%M and %%A"), ("C", "%A"), ("POSIX", "%A"), ("C.UTF-8", "%A"), ("", "%A"),
    ("de_DE.UTF-8", "%A"),
])
def test_no_warning_where_no_locale_is_missed(sign, locales, locale, codes):
    write_text(sign, [], f"clock = {codes}")
    assert sign.check("--date", DATE, env=locales(LANG=locale)).stderr == ""


@pytest.mark.parametrize("category", ["LANG", "LC_PAPER", "LC_CTYPE"])
@pytest.mark.parametrize("locale", ["de_DE.UTF-8", "de_DE.ISO-8859-1"])
def test_another_missing_locale_leaves_the_names(sign, locales, category, locale):
    env = locales(LC_TIME=locale, **{category: MISSING})
    assert_shows(sign, "%A %B %4B", "Montag März März", env)
    assert sign.check("--date", DATE, env=env).stderr == ""


@pytest.mark.parametrize("codes, words", [("%H:%M", "00:00"), ("%T", "00:00:00")])
def test_nothing_shows_of_a_year_that_cannot_be(sign, codes, words):
    write_text(sign, [words], "background = red", size=10)
    expected = sign.render()
    write_text(sign, [], f"clock = {codes}; background = red", size=10)
    before, after = sign.film((64, 48), range(49, 51), "--date", "2024-12-31T23:59:59")
    assert not before.any()
    assert_same(after, expected)


def test_a_clock_shows_once_it_is_set(sign, start, clock):
    write_text(sign, [], "clock = %Y %S", size=10)
    daemon = start(env=clock.set("1970-01-02T03:00:00"))
    assert not daemon.screenshot().any()
    clock.set(DATE)
    wait_until(lambda: daemon.screenshot().any())
    assert daemon.texts()["words"].startswith("2027")
