from .second_look import shortlist as shortlist
from .selection import BLIND_REASONS as BLIND_REASONS
from .selection import Pick as Pick
