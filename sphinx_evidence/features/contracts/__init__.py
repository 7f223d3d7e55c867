"""External contracts: records of the outside behaviour that code or prose relies on."""
