from .selection import BLIND_REASONS as BLIND_REASONS
from .selection import Pick as Pick
