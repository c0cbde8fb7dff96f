"""Finds a browser that is built on Chromium."""

import os
import shutil

from screenbot.errors import ScreenbotError

PROGRAMS = (
    *("chromium", "google-chrome", "google-chrome-stable", "chromium-browser"),
    *("microsoft-edge", "brave-browser"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)


def find_browser() -> str:
    if chosen := os.environ.get("SCREENBOT_BROWSER"):
        if found := shutil.which(chosen):
            return found
        raise ScreenbotError(f"SCREENBOT_BROWSER is {chosen!r}, which is not a program. Unset it.")
    for program in PROGRAMS:
        if found := shutil.which(os.path.expandvars(program)):
            return found
    raise ScreenbotError(
        "Found no Chromium, Chrome, Edge or Brave. Install one (on Debian, "
        "`sudo apt install chromium`), or set SCREENBOT_BROWSER to its path."
    )
