"""What every stage shares: the types that pass between them, errors, and solvers by name."""
