"""Words of the commands that are printed for a person to copy."""

import re
import shlex
import sys


def quoted(word: object) -> str:
    """For this system's shell. cmd.exe and PowerShell agree only on double quotes."""
    text = str(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w\\/:.=-]+", text) else f'"{text}"'
