"""Ctrl-Z, which would otherwise leave a held key repeating into the terminal."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from screenbot.desktop.keyboard import RealKeyboard


@contextmanager
def releasing_when_stopped(keyboard: RealKeyboard) -> Iterator[None]:
    """SIGSTOP cannot be caught. The watchdog releases the keys then, and we catch up on SIGCONT."""
    with ExitStack() as stack:
        if sys.platform != "win32" and threading.current_thread() is threading.main_thread():

            def stop() -> None:
                keyboard.release_all()
                os.kill(os.getpid(), signal.SIGSTOP)  # SIGTSTP does nothing outside a shell's job

            handlers = {
                signal.SIGTSTP: lambda *_: keyboard.when_idle(stop),
                signal.SIGCONT: lambda *_: keyboard.when_idle(keyboard.release_all),
            }
            for number, handler in handlers.items():
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
