"""ExaGPT: span vectors, their datastore, and segmentation."""
