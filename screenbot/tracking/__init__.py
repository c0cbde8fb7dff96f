"""Hypotheses about a game, and how sure they are. Nothing here knows pixels or any one game."""
