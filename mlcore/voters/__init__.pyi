from .model import Model as Model
from .model_folder import check_replaceable as check_replaceable
from .model_folder import load_model as load_model
from .panel import Poll as Poll
from .voter import Vote as Vote
from .voter import Voter as Voter
from .voter import register_voter as register_voter
from .voter import registered_voters as registered_voters
