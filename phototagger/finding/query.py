"""The language of the search box and of `list`.

    beach and (dog or cat) not "North Bay" date:2019..2021 is:untagged

`not` binds tightest, then `and`, which may be left out, then `or`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import quote
from phototagger.media.fields import FIELDS

_OWN_FIELDS = ("tag", "rejected", "name", "folder", "is", "near", "looks")
MAX_NESTING = 50
MAX_LENGTH = 10_000
LONGEST_NAME_IN_WORDS = 12

RADIUS = r"(\d+(?:\.\d+)?) ?(km|mi|m)"
# A shell takes the quotation marks off near:"Siena 20km".
_BARE = rf"(?<=near:)[^\s()]+ {RADIUS}\b|[^\s()]+"
_QUOTED = r'"(?P<quoted>(?:""|[^"])*)"'


@dataclass(frozen=True)
class Term:
    """Matches by one field, or with none by whatever has this name."""

    field: str | None
    text: str

    def __str__(self) -> str:
        is_bare = self.field and re.fullmatch(r'[^\s()"]+', self.text)
        return f"{self.field}:" * bool(self.field) + (self.text if is_bare else quote(self.text))


@dataclass(frozen=True)
class Words:
    """Bare words in a row. Only the vocabulary can tell "North Bay" from "beach dog"."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Not:
    operand: "Query"


@dataclass(frozen=True)
class AllOf:
    operands: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    operands: tuple["Query", ...]


Query = Term | Words | Not | AllOf | AnyOf


def field_names() -> list[str]:
    return sorted({*_OWN_FIELDS, *FIELDS})


def parse_query(text: str, is_tag: Callable[[str], object]) -> Query:
    if len(text) > MAX_LENGTH:
        raise PhototaggerError(f"A search can have at most {MAX_LENGTH:,} characters.")
    # A tag such as "rock and roll" needs no quotes when it is the whole query.
    if is_tag(text):
        return Term(None, text.strip())
    token = rf"(?i)[()]|(?:(?P<field>{'|'.join(field_names())}): ?)?(?:{_QUOTED}|(?P<bare>{_BARE}))"
    parser = _Parser([_token(match, is_tag) for match in re.finditer(token, text)])
    if not parser.tokens:
        return AllOf(())
    query = parser.alternatives(0)
    if parser.tokens:
        raise PhototaggerError("The search has a “)” without a “(”.")
    return query


def _token(match: re.Match[str], is_tag: Callable[[str], object]) -> str | Term | Words:
    """Return an operator or bracket as its lower-case text, and anything else as a query."""
    field = match["field"] and match["field"].lower()
    if match["quoted"] is not None:
        return Term(field, match["quoted"].replace('""', '"'))
    if field:  # Unless it starts a tag such as "place:New York".
        ahead = re.findall(r"[^\s()]+", match.string[match.start() :])[:LONGEST_NAME_IN_WORDS]
        if not any(is_tag(" ".join(ahead[: last + 1])) for last in range(1, len(ahead))):
            return Term(field, match["bare"])
    word = match[0].lower()
    return word if word in {"(", ")", "and", "or", "not"} else Words((*match[0].split(),))


class _Parser:
    def __init__(self, tokens: list[str | Term | Words]) -> None:
        self.tokens = tokens[::-1]

    def alternatives(self, depth: int) -> Query:
        operands = [self._conjunction(depth)]
        while self._take("or"):
            operands.append(self._conjunction(depth))
        return operands[0] if len(operands) == 1 else AnyOf(tuple(operands))

    def _conjunction(self, depth: int) -> Query:
        operands = [self._operand(depth)]
        while self.tokens and self.tokens[-1] not in ("or", ")"):
            self._take("and")
            last, new = operands[-1], self._operand(depth)
            if isinstance(last, Words) and isinstance(new, Words):  # As in "black and white cat".
                operands[-1] = Words((*last.words, "and", *new.words))
            else:
                operands.append(new)
        return operands[0] if len(operands) == 1 else AllOf(tuple(operands))

    def _operand(self, depth: int) -> Query:
        if depth > MAX_NESTING:
            raise PhototaggerError(f"A search can be nested at most {MAX_NESTING} deep.")
        if self._take("not"):
            return Not(self._operand(depth + 1))
        if self._take("("):
            inner = self.alternatives(depth + 1)
            if not self._take(")"):
                raise PhototaggerError("The search has a “(” without a “)”.")
            return inner
        if not self.tokens:
            raise PhototaggerError("The search ends where a tag or word should follow.")
        token = self.tokens.pop()
        if isinstance(token, str):
            raise PhototaggerError(f"The search has “{token}” where a tag or word should be.")
        while isinstance(token, Words) and self.tokens and isinstance(self.tokens[-1], Words):
            token = Words(token.words + self.tokens[-1].words)
            self.tokens.pop()
        return token

    def _take(self, operator: str) -> bool:
        found = bool(self.tokens) and self.tokens[-1] == operator
        if found:
            self.tokens.pop()
        return found
