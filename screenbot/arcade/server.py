"""Serves the bundled games on loopback, and hears each page's own count."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socket import socket

from pydantic import BaseModel, ValidationError

PAGES = Path(__file__).with_name("pages")
LONGEST_REPORT = 4096
SHUTDOWN_POLL_SECONDS = 0.2


class Report(BaseModel, frozen=True):
    """The page's own count. It is for summaries and tests: the bot never sees it."""

    best: int = 0
    """Meals or lines in the best life."""
    games: int = 0
    """Games that have ended."""
    wins: int = 0
    error: str | None = None
    """What is wrong with the options in the page's address."""


class Arcade(ThreadingHTTPServer):
    report: Report | None = None
    """The latest, or None until a page has drawn itself."""

    def url(self, game: str, options: str = "") -> str:
        """`options` is a query such as `seed=3&look=neon`."""
        if game == "versus":
            game, options = "snake", f"mode=versus&{options}"
        return f"http://127.0.0.1:{self.server_port}/{game}.html?{options}".rstrip("?&")

    def finish_request(self, request: socket | tuple[bytes, socket], address: object) -> None:
        with suppress(ConnectionError):  # the browser closed in mid-request
            _Handler(request, address, self, directory=str(PAGES))


class _Handler(SimpleHTTPRequestHandler):
    server: Arcade
    # The Windows registry can call scripts text/plain, and browsers then refuse to run them.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".js": "text/javascript"}

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != "/report" or not length.isdecimal() or int(length) > LONGEST_REPORT:
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        try:
            self.server.report = Report.model_validate_json(self.rfile.read(int(length)))
        except ValidationError:
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not news."""


@contextmanager
def serve_arcade() -> Iterator[Arcade]:
    with Arcade(("127.0.0.1", 0), _Handler) as arcade:
        threading.Thread(
            target=arcade.serve_forever, args=(SHUTDOWN_POLL_SECONDS,), daemon=True
        ).start()
        try:
            yield arcade
        finally:
            arcade.shutdown()
