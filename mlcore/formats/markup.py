"""A report that a radiology system saved as RTF or HTML, as the text that it shows."""

import html
import re
from html.parser import HTMLParser

from mlcore.errors import Refusal
from mlcore.formats.source import storable

_RTF = re.compile(r"\{\\rtf\d|\\pard?(?![a-z\\])|\\par\\|\\line\s")
_BLOCKS = {
    *("p", "div", "br", "hr", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "pre", "blockquote"),
    *("html", "body", "section", "header", "footer", "center", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_INLINE = {"b", "i", "u", "em", "strong", "span", "font", "sub", "sup"}
_UNSEEN = {"head", "title", "style", "script", "del", "s", "strike"}
_OTHERS = {"td", "th", "tbody", "thead", "tfoot", "caption", "a", "img", "small", "big", "tt", "code", "ins"}
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>"
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(_BLOCKS - {'br', 'hr'})}){_ATTRIBUTES}", re.IGNORECASE)
_BREAK_AT_LINE_END = re.compile(r"(<br\s*/?>)[ \t]*\n|\n[ \t]*(<br\s*/?>)", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{'|'.join(_BLOCKS | _INLINE)}){_ATTRIBUTES}", re.IGNORECASE)
# An escaped letter or space hides a word from the rules. A lone "&lt;" does no harm, and stays as typed.
_ESCAPED_LETTER = re.compile(r"&(?!lt;|gt;|amp;|quot;)(?:[A-Za-z]{2,8}|#\d{2,5}|#x[0-9A-Fa-f]{2,4});")
# Such as "<5 mm" and "<NAME>", which are the report's own.
_NO_TAG = re.compile(
    rf"<(?![!?]|/?(?:{'|'.join(_INLINE | _UNSEEN)}|\w+:\w+){_ATTRIBUTES}"
    rf"|/?(?:{'|'.join(_BLOCKS | _OTHERS)})(?:\s[^<>]*)?/?>|\w+\s+[\w:-]+=[^<>]*>)",
    re.IGNORECASE,
)


def shown_text(text: str, code_page: str = "cp1252") -> str:
    """The text without its markup. A text that has none is returned as it is."""
    if "\\" in text and _RTF.search(text):
        return _from_rtf(text, code_page)
    if "<" in text and _TAG.search(text):
        return _from_html(text)
    return storable(html.unescape(text)) if "&" in text and _ESCAPED_LETTER.search(text) else text


def _from_rtf(text: str, code_page: str) -> str:
    from striprtf.striprtf import rtf_to_text

    if "{\\rtf" not in text:
        text = re.sub(r"(?<!\\par)\n", r"\\par ", text)
    try:
        # The library stops at the end of the first group, and an addendum may follow it.
        shown = rtf_to_text("{" + text.replace("{\\rtf", "\\par{\\rtf") + "}", code_page)
        shown = shown.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        raise Refusal("the text is RTF that cannot be read. Export the report as plain text.") from None
    return _tidy(shown)


def _from_html(text: str) -> str:
    # A tag that is never closed must not hide the rest of the report.
    unseen = {tag for tag in _UNSEEN if f"</{tag}>" in text.lower()}
    page = _Page(unseen, keeps_lines=not _BLOCK_TAG.search(text))
    try:
        page.feed(_NO_TAG.sub("&lt;", _BREAK_AT_LINE_END.sub(r"\1\2", text)))
        page.close()
    except AssertionError:
        raise Refusal("the text is HTML that cannot be read. Export the report as plain text.") from None
    return _tidy("".join(page.pieces))


def _tidy(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in storable(text).split("\n")).strip()


class _Page(HTMLParser):
    def __init__(self, unseen_tags: set[str], keeps_lines: bool) -> None:
        super().__init__()
        self.pieces = ["\n"]
        # Where only words and breaks are marked up, the line ends are the report's own.
        self._keeps_lines = keeps_lines
        self._unseen_tags, self._unseen = unseen_tags, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._unseen_tags:
            self._unseen = self._unseen or tag
        elif tag == "br":
            self.pieces.append("\n")
        elif tag in ("td", "th"):
            self.handle_data(" ")
        elif tag in _BLOCKS:
            self._keeps_lines |= tag == "pre"
            self._end_line()

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        elif tag in _BLOCKS and tag != "br":
            self._keeps_lines &= tag != "pre"
            self._end_line()

    def handle_data(self, data: str) -> None:
        # An empty paragraph holds a no-break space, and counts as a line.
        is_indent = self.pieces[-1] == "\n" and not data.strip(" \t\r\n")
        if not self._unseen and (self._keeps_lines or not is_indent):
            self.pieces.append(data if self._keeps_lines else data.replace("\n", " "))

    def _end_line(self) -> None:
        if self.pieces[-1] != "\n":
            self.pieces.append("\n")
