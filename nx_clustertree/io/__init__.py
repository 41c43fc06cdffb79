"""Trees in and out of tables, Newick text and linkage matrices."""
