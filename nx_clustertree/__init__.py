"""Random trees for networkx: the cluster model and Dirichlet diffusion trees."""

import lazy_loader

from .core import seeds as _seeds  # noqa: F401 (it must be loaded to see a fork)

__version__ = "0.2.0"

# scipy and matplotlib take several times as long to import as all of the rest, so each
# name in ``__init__.pyi`` is loaded when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
