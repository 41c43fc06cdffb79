"""Trees in and out of tables, Newick and NEXUS files and linkage matrices."""
