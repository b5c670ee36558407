"""All that the rules found in a report as bytes, for the schemes whose models need it."""

import json
import zlib
from typing import Any

from mlcore.annotation import Finding
from mlcore.rules import Mention, RuleResult, StatedValue


def pack_result(result: RuleResult) -> bytes:
    mentions = [
        (it.label, it.state, it.range, it.sentence, it.cue, it.historical, it.side) for it in result.mentions
    ]
    findings = None if result.findings is None else [it.as_json() for it in result.findings]
    fields = result.labels, mentions, result.sentences, findings, result.values
    return zlib.compress(json.dumps(fields).encode(), level=1)


def unpack_result(packed: bytes) -> RuleResult:
    labels, mentions, sentences, findings, values = json.loads(zlib.decompress(packed))
    stated = tuple([StatedValue(*map(_tupled, it)) for it in values])
    return RuleResult(
        labels,
        tuple([Mention(*map(_tupled, it)) for it in mentions]),
        tuple(map(_tupled, sentences)),
        None if findings is None else tuple(map(Finding.from_json, findings)),
        lambda: stated,
    )


def _tupled(value: Any) -> Any:
    return tuple(value) if type(value) is list else value
