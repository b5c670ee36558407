from dataclasses import replace
from random import Random

import pytest

from mlcore.records import Record
from mlcore.scheme import parse_scheme

SCHEME = parse_scheme("""
name: small
labels:
  - {key: pleura, title: Group one}
  - {key: effusion, parent: pleura, terms: [effusion]}
  - {key: nodule, kind: flag, terms: [nodule]}
  - {key: device, title: Label without terms, kind: flag}
  - {key: surgery, kind: flag, terms: [lobectomy]}
  - {key: side, kind: choice, parent: surgery, options: [left, right]}
  - {key: never, kind: flag, terms: [sarcoidosis]}
""")

# What a reader says of each sentence. The rules are wrong on calcified nodules, and blind to three others.
SENTENCES = [
    {
        "": {},
        "No effusion.": {"effusion": "absent"},
        "Small effusion.": {"effusion": "present", "pleura": "present"},
        "Possible effusion.": {"effusion": "uncertain", "pleura": "uncertain"},
        "There is a hydrothorax.": {"effusion": "present", "pleura": "present"},
    },
    {"": {}, "No nodule.": {}, "New solid nodule.": {"nodule": "present"}, "Old calcified nodule.": {}},
    {"": {}, "No pacemaker.": {}, "Pacemaker in place.": {"device": "present"}},
    {
        "": {},
        "Lungs are expanded.": {},
        "Left lobectomy.": {"surgery": "present", "side": "left"},
        "Right lobectomy.": {"surgery": "present", "side": "right"},
    },
]


class Archive:
    """Made-up reports with known labels, in a scheme with every kind of label."""

    scheme = SCHEME

    def __init__(self, count):
        random = Random(0)
        self.read = []
        for number in range(count):
            said = [random.choice(list(group.items())) for group in SENTENCES]
            text = " ".join([*(sentence for sentence, _ in said if sentence), f"Film {number}."])
            labels = SCHEME.defaults() | {key: state for _, stated in said for key, state in stated.items()}
            site = random.choices(["north", "south", "east"], [8, 2, 1])[0]
            self.read.append(Record(f"r{number}", text, site, f"p{number}", labels=labels))

    def with_gold(self, count):
        return [
            record if row < count else replace(record, labels=None) for row, record in enumerate(self.read)
        ]


@pytest.fixture(scope="session")
def archive():
    return Archive(400)
