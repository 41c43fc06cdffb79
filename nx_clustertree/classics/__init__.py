"""networkx's own growth generators, with its exact laws, on our samplers."""
