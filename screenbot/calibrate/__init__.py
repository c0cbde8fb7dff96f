"""Making a profile from what the screen shows."""
