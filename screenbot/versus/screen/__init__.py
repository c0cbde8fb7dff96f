"""Playing against other snakes through the screen."""
