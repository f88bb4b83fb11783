"""What holds for all tests. Each folder has its own fixtures."""

import pytest

import fonts


@pytest.fixture(scope="session", autouse=True)
def known_fonts(tmp_path_factory):
    """Or a font package could change what "Sans" means, and which characters are missing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE",
                     fonts.configure(tmp_path_factory.mktemp("fonts"), fonts.ALL))
        yield
