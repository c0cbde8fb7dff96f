"""Key names as people write them, turned into pyautogui's, which ignores any that it lacks."""

import re
import string
from collections.abc import Collection, Iterable

from pydantic.alias_generators import to_snake

from screenbot.core.errors import BadInput, suggestion

CHARACTERS = frozenset(string.ascii_lowercase + string.digits + string.punctuation)
ARROWS = ("up", "down", "left", "right")
MODIFIERS = ("shift", "ctrl", "alt")
SIDES = ("left", "right")
NAMED_KEYS = (
    *ARROWS,
    *("space", "enter", "esc", "tab", "backspace", "delete", "insert"),
    *("home", "end", "pageup", "pagedown", "pause", "capslock"),
    *("add", "subtract", "multiply", "divide", "decimal"),
    *(modifier + side for modifier in MODIFIERS for side in ("", *SIDES)),
    *(f"f{n}" for n in range(1, 25)),
    *(f"num{n}" for n in range(10)),
)
ALIASES = {
    "spacebar": "space",
    "return": "enter",
    "escape": "esc",
    "del": "delete",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "semicolon": ";",
    "minus": "-",
    "equal": "=",
    **dict(zip("\u2191\u2193\u2190\u2192", ARROWS, strict=True)),
    **{form: way for way in ARROWS for form in (f"arrow{way}", f"{way}arrow")},
    **{f"key{letter}": letter for letter in string.ascii_lowercase},
    **{f"digit{n}": str(n) for n in range(10)},
    **{f"numpad{n}": f"num{n}" for n in range(10)},
    **{
        form: modifier + side
        for modifier in MODIFIERS
        for side in SIDES
        for form in (side + modifier, side[0] + modifier, modifier + side[0])
    },
}


def key_name(written: str) -> str:
    """pyautogui's name for a key such as `ArrowLeft`, `Left`, `KeyZ` or `Spacebar`."""
    if written == " ":
        return "space"
    name = written.strip().lower()
    if name in CHARACTERS:
        return name
    name = re.sub(r"[\s_-]", "", name).replace("control", "ctrl")
    name = ALIASES.get(name, name)
    if name in CHARACTERS or name in NAMED_KEYS:
        return name
    cure = suggestion(name, NAMED_KEYS, "Use a Latin letter, a digit, or a name such as 'space'.")
    raise BadInput(f"There is no key called {written!r}. {cure}")


def field_name(written: str) -> str:
    """`Hard Drop`, `hard-drop` and `hardDrop` are all `hard_drop`."""
    return "_".join(to_snake(written).replace("_", " ").split())


def key_map(pairs: Iterable[tuple[str, str]], actions: Collection[str]) -> dict[str, str]:
    """Check a game's actions and their keys, and put both in their usual spelling."""
    keys: dict[str, str] = {}
    for written_action, written_key in pairs:
        action, key = field_name(written_action), key_name(written_key)
        if action not in actions:
            cure = suggestion(action, actions)
            raise BadInput(f"This game has no action called {written_action!r}. {cure}")
        if action in keys:
            raise BadInput(f"The action {action!r} is given twice. Keep one.")
        if other := next((a for a, taken in keys.items() if taken == key), None):
            raise BadInput(f"{other!r} and {action!r} are both on {key!r}. Give each its own key.")
        keys[action] = key
    return keys


def parse_keys(text: str, actions: Collection[str]) -> dict[str, str]:
    """Read `left=a,right=d`."""
    pairs = []
    for part in filter(str.strip, re.findall(r"[^,=]*=.[^,]*|[^,]+", text)):  # a key can be , or =
        action, equals, key = part.partition("=")
        if not equals or not key:
            raise BadInput(f"{part!r} in --keys is not ACTION=KEY. Write it like left=a,right=d.")
        pairs.append((action, key))
    return key_map(pairs, actions)
