"""Profiles, recordings and screenshots on disk."""
