"""At the top, so that it also holds for the notebooks' kernels."""

import os

os.environ["K8SLAB_PROGRESS"] = "0"  # on a slow machine it would add lines to an output
