"""How Kubernetes places, confines and kills pods. `__init__.pyi` lists the public names; all else is private."""

import sys

import lazy_loader

__version__ = "0.2.0"

# A name is imported at its first use, so that a command never waits for pandas or matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# In a notebook, importing k8slab is enough to get %kubectl.
if "IPython" in sys.modules:
    from k8slab.kubectl.magic import register_if_in_a_notebook

    register_if_in_a_notebook()
