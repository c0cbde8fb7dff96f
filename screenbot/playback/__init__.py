"""Calibrating on saved frames, reading them, and checking the readings."""
