"""Sources: reading them, finding a quote in them, and recording the result."""
