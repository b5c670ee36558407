"""The rule labeler: a scheme's terms, read in their context."""

from mlcore.rules.changes import TermChange, as_the_rules_see
from mlcore.rules.entities import SpanRules
from mlcore.rules.labeler import RuleLabeler
from mlcore.rules.mentions import Mention, RuleResult, StatedValue
from mlcore.rules.relations import RelationRules
