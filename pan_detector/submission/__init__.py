"""Building, trying and handing in the TIRA image."""
