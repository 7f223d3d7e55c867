"""Claims: how they are written, linked, rated and put at risk."""
