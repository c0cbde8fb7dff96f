"""The HTTP side: GET /, and POST /start, /move and /end."""

import gc
import logging
import socket
import sys
import time
from contextlib import suppress
from importlib.metadata import version

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.versus.battlesnake import wire
from screenbot.versus.battlesnake.pacing import Pacer
from screenbot.versus.battlesnake.thinkers import Thinkers
from screenbot.versus.solvers.ladder import warm_up

MAX_BODY_BYTES = 1_000_000
MAX_PORT = 65535
SHUTDOWN_SECONDS = 2
GIL_TURN_SECONDS = 0.001  # so that a solver written in Python cannot keep a reply waiting
LOOKS = {"author": "screenbot", "color": "#2fbf71", "head": "pixel", "tail": "pixel"}


def make_app(thinkers: Thinkers) -> Starlette:
    pacer = Pacer()
    details = {"apiversion": "1", **LOOKS, "version": version("screenbot")}

    async def index(_: Request) -> JSONResponse:
        return JSONResponse(details)

    async def start(request: Request) -> JSONResponse:
        wire.parse(await _body(request))
        return JSONResponse({})

    async def move(request: Request) -> JSONResponse:
        arrived = time.perf_counter()
        turn = wire.turn_of(wire.parse(await _body(request)))
        chosen = await thinkers.move(turn.rules, turn.board, arrived + pacer.allowance(turn))
        pacer.answered(turn, time.perf_counter() - arrived)
        return JSONResponse({"move": chosen})

    async def end(request: Request) -> JSONResponse:
        ended = wire.parse(await _body(request))
        pacer.forget((ended.game.id, ended.you.id))
        return JSONResponse({})

    posts = [Route(f"/{each.__name__}", each, methods=["POST"]) for each in (start, move, end)]
    refused = dict.fromkeys((BadInput, HTTPException, ClientDisconnect), _refusal)
    return Starlette(routes=[Route("/", index), *posts], exception_handlers=refused)


async def _body(request: Request) -> bytes:
    too_large = HTTPException(413, f"The body is over the limit of 1 MB ({MAX_BODY_BYTES} bytes).")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)


async def _refusal(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 400)


def serve(host: str, port: int, solver: str) -> None:
    """Compile, listen, and play until Ctrl-C."""
    with _bound(host, port) as listener:  # first, so that a taken port is reported at once
        warm_up(solver)
        thinkers = Thinkers(solver)
        config = uvicorn.Config(
            make_app(thinkers), log_level="warning", timeout_graceful_shutdown=SHUTDOWN_SECONDS
        )
        config.load()
        logging.basicConfig(format="screenbot: %(message)s")
        sys.setswitchinterval(GIL_TURN_SECONDS)
        gc.freeze()  # a full collection of numba's objects would take longer than our reserve
        listener.listen(config.backlog)
        address = f"[{host}]" if ":" in host else host
        url = f"http://{address}:{listener.getsockname()[1]}"
        print(f"Battlesnake {solver!r} is listening on {url}. Ctrl-C ends it.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        thinkers.close()


def _bound(host: str, port: int) -> socket.socket:
    if not 0 <= port <= MAX_PORT:
        raise BadInput(f"--port {port} is out of range. Give 1 to {MAX_PORT}, or 0 for any.")
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"--host {host!r} is not an address. Give one like 127.0.0.1.") from None
    listener = socket.socket(family, kind, protocol)
    if sys.platform != "win32":  # where it would let two servers share a port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise ScreenbotError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port or --host."
        ) from None
    return listener
