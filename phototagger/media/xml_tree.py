"""A strict XML parser that remembers where each element is, so that edits can be splices."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat

from phototagger.core.errors import UnreadableFile

MAX_NESTING = 200
MAX_ELEMENTS = 500_000

Name = tuple[str, str]
"""A namespace without its final `/` or `#`, which programs disagree about, and a local name."""

_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*"|'[^']*')*+>""")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
# A run of zeros is a hole in the file, and is left for the parser to report.
_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f]|(?<!\0)\0(?!\0)")
_SURROGATE_BYTES = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,6})|([0-9]{1,7}));")


@dataclass(slots=True)
class Element:
    name: Name
    written_name: str
    attributes: dict[Name, str]
    written_attributes: dict[Name, str]
    prefixes: dict[str, str]
    """The namespace of each prefix in scope."""
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def find(self, name: Name) -> Iterator["Element"]:
        """Yield the outermost elements of a name, at or below this one."""
        if self.name == name:
            yield self
        else:
            for child in self.children:
                yield from child.find(name)


def parse_xml(data: bytes) -> Element:
    """Return the root of a UTF-8 document. Entities are refused, never expanded."""
    parser = expat.ParserCreate("utf-8", "\x1f")
    parser.namespace_prefixes = True
    parser.buffer_text = True
    stack = [Element(("", ""), "", {}, {}, {}, 0, 0)]
    texts: list[list[str]] = [[]]
    declared: dict[str, str] = {}
    count = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if len(stack) > MAX_NESTING:
            raise UnreadableFile(f"The XMP is nested deeper than the limit of {MAX_NESTING}.")
        if count > MAX_ELEMENTS:
            raise UnreadableFile(f"The XMP has more than the limit of {MAX_ELEMENTS:,} elements.")
        tag = _TAG.match(data, parser.CurrentByteIndex)
        assert tag
        values, written = {}, {}
        for key, value in attributes.items():
            attribute, spelling = _names(key)
            values[attribute], written[attribute] = value, spelling
        prefixes = stack[-1].prefixes | declared if declared else stack[-1].prefixes
        element = Element(*_names(name), values, written, prefixes, *tag.span())
        declared.clear()
        stack[-1].children.append(element)
        stack.append(element)
        texts.append([])

    def end(name: str) -> None:
        element = stack.pop()
        element.text = "".join(texts.pop())
        if data.endswith(b"/>", 0, element.content_start):
            element.content_end = element.end = element.content_start
        else:
            element.content_end = parser.CurrentByteIndex
            element.end = data.index(b">", element.content_end) + 1

    def refuse(*declaration: object) -> None:
        raise UnreadableFile("The XMP declares a document type or entities, which is not allowed.")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: texts[-1].append(text)
    parser.StartNamespaceDeclHandler = lambda prefix, uri: declared.update({prefix or "": uri})
    parser.StartDoctypeDeclHandler = refuse
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise UnreadableFile(f"The XMP is damaged at line {error.lineno}: {cause}.") from None
    return stack[0].children[0]


def mend_characters(data: bytes) -> bytes:
    """Replace the characters that programs write although XML forbids them."""

    def from_code_page(byte: re.Match[str]) -> str:
        return byte[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")

    def if_forbidden(reference: re.Match[str]) -> str:
        code = int(reference[1], 16) if reference[1] else int(reference[2])
        if 0xD800 <= code <= 0xDFFF or code in (0xFFFE, 0xFFFF):
            return chr(code)
        return " " if code < 32 and _CONTROL.match(chr(code)) else reference[0]

    data = _SURROGATE_BYTES.sub(lambda m: b"&#%d;" % ord(m[0].decode(errors="surrogatepass")), data)
    text = _STRAY_BYTE.sub(from_code_page, data.decode("utf-8", "surrogateescape"))
    text = _CONTROL.sub(" ", _REFERENCE.sub(if_forbidden, text))
    text = text.replace("\ufffe", "").replace("\uffff", "")
    # Two surrogates make a character, and one alone makes none.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").encode()


def attribute_span(data: bytes, element: Element, name: Name) -> tuple[int, int]:
    """Return where an attribute is, with the space before it."""
    written = element.written_attributes[name].encode()
    matches = _ATTRIBUTE.finditer(data, element.start, element.content_start)
    return next(match.span() for match in matches if match[1] == written)


def name_in(namespace: str, local: str) -> Name:
    """Return the name under which `parse_xml` files an element or attribute."""
    return namespace.rstrip("/#"), local


@lru_cache(maxsize=4096)
def _names(reported: str) -> tuple[Name, str]:
    match reported.split("\x1f"):
        case [namespace, local, prefix]:
            return name_in(namespace, local), f"{prefix}:{local}"
        case [namespace, local]:
            return name_in(namespace, local), local
    return ("", reported), reported
