"""Kinds of Snake that third-party sites have, as options of the bundled page.

None sets the board's size or the seed, so a test can add those.
"""

KINDS = {
    "face": "look=meadow&smooth=1&tick_ms=135&head=face",
    "hint": "look=meadow&hint=1",
    "particles": "meal_glow=1&particles=1",
    "emoji": "head=emoji&emoji_food=1",
    "hollow": "shape=hollow&head=none",
    "poison": "poison=2&poison_like_food=1",
    "tiny": "look=tiny",
    "release": "turn_on=release",
    "jump": "grow_at=head",
    "colours": "shading=mixed&head=none&wall_every=1",
    "score_box": "overlay=score_box",
    "title": "overlay=title",
    "deadly_row": "deadly_row=1",
}
