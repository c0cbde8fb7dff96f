"""The Battlesnake HTTP API: its wire format, and a server that speaks it."""
