"""Limiting in-degree laws."""
