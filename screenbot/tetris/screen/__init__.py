"""Tetris on the screen: everything between a frame and the keys."""
