"""The solvers. `registry` makes them by name."""
