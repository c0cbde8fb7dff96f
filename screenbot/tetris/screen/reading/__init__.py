"""From frames to estimates."""
