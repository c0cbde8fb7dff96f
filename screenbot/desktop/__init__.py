"""The real screen, keyboard, windows and browser. Nothing else touches them."""
