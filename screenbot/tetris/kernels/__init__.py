"""Compiled hot spots. Rows count up from the floor here, and a column is one integer."""
