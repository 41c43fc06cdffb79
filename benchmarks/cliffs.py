"""The edges of the allowed ranges beside the default: none should cost 5 times more."""

from scipy import stats

import nx_clustertree as nxc

from .graphs import arrays
from .harness import Case

N = 2 * 10**6
GROWTH = {
    "shapes 1e-6": {"eta": 1e-6, "beta": 1e-6},
    "shapes 1e-3": {"eta": 1e-3, "beta": 1e-3},
    "shapes 0.1": {"eta": 0.1, "beta": 0.1},
    "shapes 1e6": {"eta": 1e6, "beta": 1e6},
    "rate 1e-9": {"rate": 1e-9},
    "rate 1e4": {"rate": 1e4},
    "rate 1e9": {"rate": 1e9},
    "ν 0.05": {"law": nxc.Stable(0.05)},
    "ν 0.99": {"law": nxc.Stable(0.99)},
    "redrawn, ν 0.05": {"law": nxc.Stable(0.05), "mass_mode": "redrawn", "rate": 100},
    "Pareto fitness": {"fitness": stats.pareto(0.5)},
}
DIFFUSION = {
    "a −0.999": {"a": -0.999},
    "a 1e6": {"a": 1e6},
    "c 0.1": {"c": 0.1},
    "b, c and d": {"divergence": nxc.Divergence(1, 1, 1)},
}


def cases():
    for name in "free", "forest", "leaf", "diffusion":
        settings = DIFFUSION
        if name != "diffusion":
            settings = {
                **GROWTH,
                "half given": {"initial_graph": arrays(name, N // 2)()},
            }
        for label, keywords in settings.items():
            ours = arrays(name, N, **keywords)
            yield Case(f"{name}, {label}", ours, "the default", arrays(name, N), 1 / 5)
