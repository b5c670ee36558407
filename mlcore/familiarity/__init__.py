"""What a model has seen, and which reports are unlike it."""

from mlcore.familiarity.vocabulary import Familiarity, Judgement
from mlcore.familiarity.wording import Wordings
