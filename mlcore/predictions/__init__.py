"""Files of predictions: written by the rules or a model, and set beside a file of gold."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
