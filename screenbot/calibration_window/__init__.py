"""The window in which a person checks and corrects a calibration."""
