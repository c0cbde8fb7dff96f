"""The page that `explain` writes."""
