"""How do shares of Lévy masses differ from Dirichlet shares?

The same shapes give the same means, but a Lévy mass often dwarfs the rest, so the
density moves out to the corners.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

laws = {"Dirichlet(2, 3, 5)": "gamma", "Lévy, shapes 2, 3, 5": "levy"}
figure, axes = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
for (top, bottom), (name, law) in zip(axes.T, laws.items(), strict=True):
    P = nxc.normalized_mass([2, 3, 5], law=law)
    nxc.plot_simplex(P, ax=top).set_title(name)
    nxc.plot_mass_marginals(P, ax=bottom)
figure.savefig("dirichlet_and_levy.png", dpi=110)
