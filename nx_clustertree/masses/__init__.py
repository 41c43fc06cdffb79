"""Mass laws, and the distributions of masses, their sums and their shares."""
