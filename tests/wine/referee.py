"""On Windows: opens a game, lets screenbot play it to a score, and looks for keys left down."""

import ctypes
import subprocess
import sys
import time
import tkinter as tk

from tests.wine.games import GAMES

SECONDS = 400
KEY_CODES, IS_DOWN = range(8, 255), 0x8000


def keys_down():
    return [code for code in KEY_CODES if ctypes.windll.user32.GetAsyncKeyState(code) & IS_DOWN]


def main(kind, goal):
    window = tk.Tk()
    window.geometry("+200+100")
    game, held, began = GAMES[kind](window), set(), time.monotonic()
    window.bind("<KeyPress>", lambda event: (held.add(event.keysym), game.press(event.keysym)))
    window.bind("<KeyRelease>", lambda event: held.discard(event.keysym))
    window.update()
    window.focus_force()
    play = f"play --game {kind} --score {goal} --seconds {SECONDS} --json"
    bot = subprocess.Popen([sys.executable, "-m", "screenbot", *play.split()])

    def watch():
        if bot.poll() is None:
            window.after(100, watch)
        else:
            window.after(200, window.quit)  # its last key may still be in the queue

    watch()
    window.mainloop()
    left_down, seconds = [*held, *keys_down()], time.monotonic() - began
    print(f"{kind}: {game.best} of {goal} by the game's own count, in {seconds:.0f} s.", end=" ")
    print(f"Keys left down: {left_down or 'none'}")
    return bool(bot.returncode or game.best < goal or left_down)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2])))
