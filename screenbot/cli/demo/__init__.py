"""`screenbot demo`: its options, its work and its film."""
