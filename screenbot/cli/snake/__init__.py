"""Snake's own commands."""
