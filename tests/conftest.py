import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# This program types, so no test may find the user's display.
for name in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(name, None)
os.environ["SCREENBOT_NO_DISPLAY"] = "1"

# These drive an X display throughout.
X11_ONLY = ["desktop/test_real_display.py", "calibrate/test_real_window.py"]
collect_ignore = [] if sys.platform == "linux" else X11_ONLY

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("linux") and sys.platform != "linux":
        pytest.skip("it is about Linux")


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party recordings beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared, which holds the third-party recordings, is absent")
    return folder


@pytest.fixture
def toy(monkeypatch):
    """Adds the toy game to the table of games."""
    from screenbot.games import GAME_MODULES
    from tests.support import toy

    monkeypatch.setitem(GAME_MODULES, "toy", toy.__name__)
    return toy


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line in this process, and gives its exit code, stdout and stderr."""
    from screenbot.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["screenbot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True, scope="session")
def user_folders(tmp_path_factory):
    """Keeps the user's own profiles and saved losses out of reach."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))
        yield
