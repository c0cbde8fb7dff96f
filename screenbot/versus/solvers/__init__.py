"""The solvers. `ladder` names them."""
