"""Whatever answers reports without a reader: the rules, the model, and any further voter."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
