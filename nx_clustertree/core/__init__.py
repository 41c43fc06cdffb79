"""Plumbing that knows nothing of trees: checks, seeds, compilation, extended floats."""
