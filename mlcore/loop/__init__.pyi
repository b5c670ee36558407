from .round import RoundResult, run_round, train
from .settings import ARCHITECTURES, LEARNERS, MOST_SEED, RECIPES, STRATEGIES, RoundSettings, full_path
from .shards import ShardScorer
from .simulation import ABLATION_SHARES, simulate
from .stopping import stopped_helping
from .validation import Answers, held_out_site, leave_one_site_out

__all__ = [
    "ABLATION_SHARES",
    "ARCHITECTURES",
    "LEARNERS",
    "MOST_SEED",
    "RECIPES",
    "STRATEGIES",
    "Answers",
    "RoundResult",
    "RoundSettings",
    "ShardScorer",
    "full_path",
    "held_out_site",
    "leave_one_site_out",
    "run_round",
    "simulate",
    "stopped_helping",
    "train",
]
