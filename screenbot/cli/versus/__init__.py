"""The commands for snakes that play each other."""
