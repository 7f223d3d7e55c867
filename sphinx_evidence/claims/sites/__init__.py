"""Claims of other sites: `verify` records their state in the lock, unless a build can read it itself."""
