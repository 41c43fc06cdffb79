"""Forks of any size, which may take twice the binary tree's time, and checks."""

from functools import partial

import nx_clustertree as nxc

from .harness import Case

N = 10**6
LAWS = (0, 1), (0, 1e6), (-0.999, -1.9), (-0.999, 1), (-0.5, -0.9), (1, 3), (1e3, 4e3)
# A comb needs a large c, or its heights underflow.
diffusion = partial(
    nxc.dirichlet_diffusion_tree, c=1e5, create_using=nxc.TreeArrays, seed=1
)


def cases():
    for a, theta in LAWS:
        binary = partial(diffusion, N, a=a)
        name = f"diffusion, {N:,} tips, a={a:g}, theta={theta:g}"
        yield Case(name, partial(binary, theta=theta), "binary", binary, 0.5)
    T = diffusion(N, theta=1)
    yield Case(f"fit_diffusion, {N:,} tips, with theta", partial(nxc.fit_diffusion, T))
    fits = {
        "diffusion": nxc.fit_diffusion(diffusion(5000, theta=1)),
        "growth": nxc.fit_growth(nxc.cluster_free_tree(5000, seed=1)),
    }
    for name, fit in fits.items():
        yield Case(f"fit.check, {name}, 5,000", partial(fit.check, seed=1))
