"""Keys, their delay, and the life cycle of a game. Nothing here knows any one game."""
