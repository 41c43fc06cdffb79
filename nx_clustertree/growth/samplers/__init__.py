"""The samplers: given the masses, choose each newcomer's parent."""
