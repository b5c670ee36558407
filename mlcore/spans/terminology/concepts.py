import re
from dataclasses import dataclass

# What a classification adds to a name, and a report leaves out.
_ASIDE = re.compile(
    r" ?[(\[][^()\[\]]*[)\]]| NOS\b|^unspecified |, (?:unspecified|not elsewhere classified|sans précision|"
    r"no especificad[oa]|nicht näher bezeichnet|uden specifikation|μη καθορισμέν)[^,]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Concept:
    code: str
    title: str
    parent: str = ""
    synonyms: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The title and the synonyms, then each without asides such as ", unspecified"."""
        names = [self.title, *self.synonyms]
        return tuple(dict.fromkeys(names + [_ASIDE.sub("", name).strip() or name for name in names]))


def bare(code: str) -> str:
    """A code as it may be typed: in any case, with or without its dots."""
    return code.replace(".", "").replace(" ", "").casefold()
