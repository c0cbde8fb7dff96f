"""From frames to estimates of a Snake game."""
