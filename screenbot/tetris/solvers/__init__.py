"""The solvers. `screenbot.tetris.registry` names them."""
