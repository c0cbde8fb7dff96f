"""From estimates to keys."""
