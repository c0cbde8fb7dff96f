"""X authority files: making one, and getting python3-xlib to accept what other clients accept."""

import io
import os
import re
import socket
import struct
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

from screenbot.desktop.environment import changed_environment

FAMILY_LOCAL = 256
FAMILY_ANY = 65535
MAGIC_COOKIE = b"MIT-MAGIC-COOKIE-1"


class Entry(NamedTuple):
    family: int
    host: bytes
    display: bytes
    """The display's number in decimal. Empty stands for every display."""
    scheme: bytes
    cookie: bytes


def pack(entries: Iterable[Entry]) -> bytes:
    return b"".join(
        struct.pack(">H", entry.family) + b"".join(struct.pack(">H", len(f)) + f for f in entry[1:])
        for entry in entries
    )


def unpack(data: bytes) -> list[Entry]:
    """Every entry before the end of the file, or before a place where it is cut short."""
    stream, entries = io.BytesIO(data), []

    def number() -> int:
        return int(struct.unpack(">H", stream.read(2))[0])

    def field() -> bytes:
        size = number()
        return bytes(struct.unpack(f"{size}s", stream.read(size))[0])

    with suppress(struct.error):
        while True:
            entries.append(Entry(number(), field(), field(), field(), field()))
    return entries


def spelt_out(entries: list[Entry], host: bytes, display: bytes) -> list[Entry]:
    """`entries`, and then the first that fits this display again, with no wildcards in it."""
    for entry in entries:
        here = entry.family == FAMILY_ANY or (entry.family, entry.host) == (FAMILY_LOCAL, host)
        if here and entry.display in (b"", display) and entry.scheme == MAGIC_COOKIE:
            return [*entries, entry._replace(family=FAMILY_LOCAL, host=host, display=display)]
    return entries


@contextmanager
def authority_for_xlib() -> Iterator[None]:
    """Connect inside this.

    python3-xlib 0.15 raises if the file is missing, prints to stdout if it is empty, and skips
    the wildcard entries that GNOME and containers write.
    """
    try:
        data = Path(os.environ.get("XAUTHORITY") or Path.home() / ".Xauthority").read_bytes()
    except (OSError, RuntimeError):
        data = b""
    number = re.search(r":(\d+)[.\d]*$", os.environ.get("DISPLAY", ""))
    display = number[1].encode() if number else b""
    with tempfile.NamedTemporaryFile(prefix="screenbot-") as file:
        file.write(pack(spelt_out(unpack(data), socket.gethostname().encode(), display)))
        file.flush()
        with changed_environment(XAUTHORITY=file.name), redirect_stdout(io.StringIO()):
            yield
