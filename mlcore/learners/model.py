"""Where release 1 offered these names."""

from mlcore.loop.round import train
from mlcore.voters.model import Model
from mlcore.voters.model_folder import load_model

__all__ = ["Model", "load_model", "train"]
