"""Tests as evidence: JUnit reports, and which of their cases belong to a test that a claim names."""
