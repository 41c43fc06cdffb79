"""Questions about one tree."""
