"""What do the four kinds of tree look like, in numbers?

These are large enough to be grown by compiled code, if numba is installed.
"""

import nx_clustertree as nxc

for generator in (
    nxc.cluster_leaf_tree,
    nxc.cluster_free_tree,
    nxc.affine_forest,
    nxc.dirichlet_diffusion_tree,
):
    G = generator(200_000, seed=1)
    shape = nxc.tree_statistics(G)
    print(
        f"{generator.__name__:25} {len(G):,} vertices, {shape['leaves']:7,} leaves, "
        f"{shape['roots']:6,} roots, depth {shape['max_depth']:,}"
    )
