"""Font configurations that owe nothing to what else the machine has installed."""

import subprocess
from pathlib import Path

INSTALLED = Path("/usr/share/fonts/truetype")
# Rules that come with fontconfig itself: colour emoji, and slanting a face that has no italic.
RULES = [f"/usr/share/fontconfig/conf.avail/{name}.conf"
         for name in ("10-scale-bitmap-fonts", "45-generic", "60-generic", "90-synthetic")]

# Those of fonts-dejavu-core, which every player has.
CORE = [f"dejavu/DejaVu{family}{weight}.ttf"
        for family in ("Sans", "SansMono", "Serif") for weight in ("", "-Bold")]
ALL = [*CORE, "dejavu/DejaVuSans-Oblique.ttf", "dejavu/DejaVuSerif-Italic.ttf",
       "noto/NotoColorEmoji.ttf", "wqy/wqy-microhei.ttc"]


def configure(folder, files, sans="DejaVu Sans", serif="DejaVu Serif"):
    """Returns a value for FONTCONFIG_FILE that offers those files, and no others."""
    (folder / "fonts").mkdir()
    for file in files:
        (folder / "fonts" / Path(file).name).symlink_to((INSTALLED / file).resolve(strict=True))
    generic = {"sans": sans, "sans-serif": sans, "serif": serif, "monospace": "DejaVu Sans Mono"}
    path = folder / "fonts.conf"
    path.write_text("\n".join([
        f"<fontconfig><dir>{folder}/fonts</dir><cachedir>{folder}/cache</cachedir>",
        *(f"<alias><family>{name}</family><prefer><family>{family}</family></prefer></alias>"
          for name, family in generic.items()),
        # What stands in for a font that is missing.
        f'<match><edit name="family" mode="append_last"><string>{sans}</string></edit></match>',
        *(f"<include>{rule}</include>" for rule in RULES),
        "</fontconfig>"]))
    subprocess.run(["fc-cache"], env={"FONTCONFIG_FILE": path}, check=True)
    return str(path)
