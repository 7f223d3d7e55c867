"""The subjects that join a build beside claims and maps, one module each."""
