"""Evidence maps: their model, how they are read, and the rules they must meet."""
