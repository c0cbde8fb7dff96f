"""The checks of `screenbot doctor`."""
