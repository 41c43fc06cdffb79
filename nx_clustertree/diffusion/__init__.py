"""The generalised Dirichlet diffusion tree: its generator, likelihood and fit."""
