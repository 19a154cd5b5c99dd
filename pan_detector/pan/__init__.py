"""PAN's formats and measures. Nothing here imports torch."""
