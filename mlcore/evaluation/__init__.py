"""Scores labels against gold, with intervals. It needs numpy alone, so the web process may import it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
