"""Trees and networks as arrays and as networkx graphs, and the ways between the two."""
