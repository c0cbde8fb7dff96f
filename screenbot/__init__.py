"""Plays Snake and Tetris by looking at the screen and pressing keys."""
