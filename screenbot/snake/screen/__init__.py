"""Snake between the frame and the keys. docs/playing-snake.md describes how it works."""
