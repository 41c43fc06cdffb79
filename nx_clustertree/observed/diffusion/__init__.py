"""The likelihood of the diffusion tree, and its fit."""
