"""Read one screenshot of Tetris, and then play the game at an address.

python read_and_play.py shot.png tetris.html
"""

import sys

import screenbot

picture, address = sys.argv[1:]

reading = screenbot.read(picture, game="tetris")
print(*reading.picture, sep="\n")
print("The best move is", reading.advice)

# On Linux, `private` gives the game a display of its own, and your keyboard stays free.
result = screenbot.play(
    "tetris",
    url=address,
    private=sys.platform == "linux",
    seconds=120,
    until=lambda score: score >= 2,
)
print("Lines cleared:", result.score)
