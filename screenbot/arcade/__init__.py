"""The bundled browser games, and their loopback server. They share no code with our rules."""
