"""From estimates of a Snake game to keys."""
