"""Disguised variants of a test set, and running methods over them."""
