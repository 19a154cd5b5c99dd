"""Normalising text, with a map back to the user's characters."""
