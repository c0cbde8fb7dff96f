"""The programs that screenbot starts, none of which outlives it."""
