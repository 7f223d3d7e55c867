"""Claims of other sites: `verify` records their state in the lock, and a build links to that."""
