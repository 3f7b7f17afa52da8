"""The letter that answers a request for an explanation."""

import lazy_loader

# The store imports this package's types, and most of its commands write no letter.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
