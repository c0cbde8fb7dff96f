"""The ladder of solvers, from `random` to `best`."""
