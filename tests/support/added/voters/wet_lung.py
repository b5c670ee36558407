"""A voter that Goldread does not ship, as a deployment would add it to mlcore/voters/."""

from mlcore.annotation import Annotation
from mlcore.voters import Vote, register_voter


@register_voter
class WetLung:
    """Knows one wording that the rules lack, and one label. It abstains where the heart comes up."""

    name = "wet <lung>"

    def __init__(self, scheme):
        self.scheme = scheme

    def vote(self, records, corpus, progress):
        return Vote.of(corpus, (self._answer(record.text) for record in records))

    def _answer(self, text):
        if "cardiomegaly" in text:
            return None
        return Annotation({"effusion": "present" if "water" in text or "effusion" in text else "absent"})
