"""The parts of obligations that talk to Sphinx."""
