"""`best`: a search for short routes to the food that leave the body on a Hamiltonian cycle."""
