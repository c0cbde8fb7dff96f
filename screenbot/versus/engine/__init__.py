"""The compiled search behind `best`."""
