"""Tetris's own commands."""
