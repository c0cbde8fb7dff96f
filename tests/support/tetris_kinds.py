"""Kinds of Tetris that third-party sites have, as options of the bundled page."""

KINDS = {
    "sway": "sway=16&sparks=1&words=1",
    "gliding outlines": "look=wire&glide_ms=100&ghost=0",
    "flying rows": "fly=1&slide=1",
    "open top": "look=open",
    "no frame": "look=bare",
    "see-through well": "look=glass",
    "dark blocks": "look=slate",
    "ground in a piece's colour": "look=lagoon",
    "new palette at each level": "look=retro&level_lines=1",
    "letter keys": "keys=wasd",
    "turns on J and K": "keys=jk",
}
