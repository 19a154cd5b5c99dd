"""Reading users' files, and writing safely."""
