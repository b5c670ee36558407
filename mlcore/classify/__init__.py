"""Report labels from learners that start from the rules and learn their mistakes from gold."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
