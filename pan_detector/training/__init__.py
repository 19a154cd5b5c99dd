"""Sampling, folds, fitting and calibration."""
