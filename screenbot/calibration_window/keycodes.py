"""Names for the codes that OpenCV's windows give keys."""

from screenbot.core.keynames import CHARACTERS

# The codes differ between X11, Windows and macOS, but never clash.
CODES = {
    "left": (0xFF51, 0x250000, 0xF702),
    "up": (0xFF52, 0x260000, 0xF700),
    "right": (0xFF53, 0x270000, 0xF703),
    "down": (0xFF54, 0x280000, 0xF701),
    "enter": (0xFF0D, 0xFF8D, 13, 10),
    "esc": (0xFF1B, 27),
    "backspace": (0xFF08, 8, 127),
    "tab": (0xFF09, 9),
    "space": (32,),
    "shift": (0xFFE1, 0xFFE2),
    "ctrl": (0xFFE3, 0xFFE4),
}
NAMES = {code: name for name, codes in CODES.items() for code in codes}


def key_of(code: int) -> str | None:
    if 0 < code < 128 and chr(code).lower() in CHARACTERS:
        return chr(code).lower()
    return NAMES.get(code)
