"""Running simulated games for figures or in the terminal. Nothing here knows any one game."""
