"""The language of the search box and of `list`.

    beach and (dog or cat) not "North Bay" date:2019..2021 is:untagged

`not` binds tightest, then `and`, which may be left out, then `or`.
"""

import re
from dataclasses import dataclass

from phototagger.core.errors import PhototaggerError
from phototagger.media.fields import FIELDS

_OWN_FIELDS = ("tag", "rejected", "name", "folder", "is")
MAX_NESTING = 50
MAX_LENGTH = 10_000

_TOKEN = r'[()]|(?:(?P<field>(?i:{})):)?(?:"(?P<quoted>(?:""|[^"])*)"|(?P<bare>[^\s()]+))'


@dataclass(frozen=True)
class Term:
    """Matches by one field, or with none by a tag of that name, else by file name."""

    field: str | None
    text: str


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


def parse_query(text: str) -> Query:
    if len(text) > MAX_LENGTH:
        raise PhototaggerError(f"A search can have at most {MAX_LENGTH:,} characters.")
    token = _TOKEN.format("|".join([*_OWN_FIELDS, *FIELDS]))
    parser = _Parser([_token(match) for match in re.finditer(token, text)])
    if not parser.tokens:
        return AllOf(())
    query = parser.alternatives(0)
    if parser.tokens:
        raise PhototaggerError("The search has a “)” without a “(”.")
    return query


def _token(match: re.Match[str]) -> str | Term | Words:
    """Return an operator or bracket as its lower-case text, and anything else as a query."""
    field = match["field"] and match["field"].lower()
    if match["quoted"] is not None:
        return Term(field, match["quoted"].replace('""', '"'))
    if field:
        return Term(field, match["bare"])
    word = match[0]
    return word.lower() if word.lower() in {"(", ")", "and", "or", "not"} else Words((word,))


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
            operands.append(self._operand(depth))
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
