"""Numba sources, read only by the build, and `doorway`, the one way into the module compiled from them."""
