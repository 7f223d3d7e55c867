"""Decision records, read as people already write them."""
