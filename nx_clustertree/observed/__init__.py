"""Observed trees: reading, scoring, fitting and exporting them."""
