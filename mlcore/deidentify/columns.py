"""Tells from a column's name whether all of its value identifies someone."""

import re
from functools import lru_cache

from mlcore.deidentify.passage import Kind, ScannedText
from mlcore.deidentify.vocabulary import vocabulary

_KINDS = {
    "birth": Kind.BIRTH_DATE,
    "phone": Kind.PHONE,
    "address": Kind.ADDRESS,
    "number": Kind.ID,
    "name field": Kind.NAME,
    "signer": Kind.NAME,
}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)")
# A picture's or a study's id names no person, and joins the labels to the images.
_OF_A_THING = re.compile(
    r"\b(?:image|img|series|study|exam|examination|sop|file|site|hospital|institution|facility|department|scanner"
    r"|device|model|protocol|procedure|modality|report|document|label|body|part|type|count|status|practice|specialty|speciality|grade|role|level|team)\b"
)
# Cues that mean something else as a part of a longer name: "cell_type" or "tumour_extension".
_ONLY_ALONE = frozenset(
    {"cell", "ph", "ext", "extension", "portable", "poste", "lokal", "historia", "record"}
)
_NEVER = frozenset(
    {"portable", "extension", "historia", "historia clinica", "ph", "insurance", "signed", "page"}
)


@lru_cache(maxsize=1000)
def column_kind(column: str) -> Kind | None:
    name = ScannedText(re.sub(r"[_\s]+", " ", _CAMEL.sub(" ", column)).strip())
    if re.search(r"\be?-?mail\b|courriel|correo", name.folded):
        return Kind.EMAIL
    cues = [
        cue
        for cue in name.cues.values()
        if (words := name.folded[cue.start : cue.end]) not in _NEVER
        and (words not in _ONLY_ALONE or words == name.folded)
    ]
    roles = [cue.role for cue in cues]
    is_whole = len(cues) == 1 and cues[0].end - cues[0].start == len(name.folded)
    if "other field" in roles:
        return None
    of_a_thing = _OF_A_THING.search(name.folded) and not is_whole and not {"person", "staff"} & {*roles}
    for role, kind in _KINDS.items():
        if role in roles and not (of_a_thing and role in ("number", "name field")):
            return kind
    names_a_person = vocabulary().name_columns.intersection(re.findall(r"\w+", name.folded))
    # "Consultant", "duty radiologist" and "checked_by".
    is_staff = (
        bool(cues) and cues[-1].role == "staff" and cues[-1].end >= len(name.folded.rstrip(" 0123456789"))
    )
    if is_staff or re.search(r"ed by$", name.folded):
        return Kind.NAME
    is_patient = is_whole and name.folded.startswith(("pat", "pac", "ασθεν"))
    return Kind.NAME if is_patient or (names_a_person and not of_a_thing) else None
