"""The calls that differ between X11, Windows and macOS."""
