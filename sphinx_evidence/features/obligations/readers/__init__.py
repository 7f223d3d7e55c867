"""One reader for each type of file. None imports or runs what it reads."""
