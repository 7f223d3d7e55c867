"""The audit of ordinary prose."""
