"""Limiting in-degree laws."""

from .choose import degree_law

__all__ = ["degree_law"]
