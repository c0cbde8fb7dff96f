"""Turn-based games from outside the package: their description, tracker and pilot."""
