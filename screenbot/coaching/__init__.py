"""Advice drawn over a person's game, and the review of their moves."""
