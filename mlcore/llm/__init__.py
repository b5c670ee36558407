"""A language model behind an OpenAI-compatible server: asking it about reports, and for drafts."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
