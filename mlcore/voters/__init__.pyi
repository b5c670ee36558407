from .model import Model
from .model_folder import check_replaceable, load_model
from .panel import Poll
from .voter import Vote, Voter, register_voter, registered_voters

__all__ = [
    "Model",
    "Poll",
    "Vote",
    "Voter",
    "check_replaceable",
    "load_model",
    "register_voter",
    "registered_voters",
]
