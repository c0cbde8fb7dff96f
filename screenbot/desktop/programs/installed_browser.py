"""Finds a browser that is built on Chromium."""

import os
import shutil

from screenbot.core.errors import ScreenbotError

MAC_NAMES = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
WINDOWS_ROOTS = ("%ProgramFiles%", "%ProgramFiles(x86)%", "%LocalAppData%")
WINDOWS_PLACES = (
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"BraveSoftware\Brave-Browser\Application\brave.exe",
)
PROGRAMS = (
    *("chromium", "google-chrome", "google-chrome-stable", "chromium-browser"),
    *("microsoft-edge", "brave-browser"),
    *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in MAC_NAMES),
    *(rf"{root}\{place}" for place in WINDOWS_PLACES for root in WINDOWS_ROOTS),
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
