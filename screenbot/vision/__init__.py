"""Pixels to geometry and cells, for any game on a grid."""
