"""What each JSON column holds. SQLite's own checks do not look inside a cell.

A column that is not listed here may hold any JSON.
"""

import json
import operator
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from sqlalchemy import JSON, Column, Dialect, TypeDecorator

from phototagger.core.errors import PhototaggerError
from phototagger.core.files import BY_SOURCE, REGIONS, Maker, SourceKind
from phototagger.core.settings import Settings
from phototagger.core.tags import MAX_DEPTH, Origin, State
from phototagger.store.schema import changes, metadata, settings

CellShape = Callable[[Any], bool]

_NUMBER = r"-?\d+(\.\d+)?"
_PARSED_FIELDS = {"rating": r"-1|[0-5]|", "zone": r"[-+]\d+", "position": f"{_NUMBER},{_NUMBER}"}
_DEFAULTS = asdict(Settings())


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_paths(value: Any) -> bool:
    return isinstance(value, list) and all(_is_texts(v) and len(v) <= MAX_DEPTH for v in value)


def _is_tag_row(value: Any) -> bool:
    match value:
        case [int() | None, str(), synonyms, int(), int(), *judged_by] if len(judged_by) <= 1:
            return _is_texts(synonyms) and _is_texts([*filter(None, judged_by)])
    return False


def is_setting(name: str, value: Any) -> bool:
    if isinstance(_DEFAULTS.get(name), bool):
        return value in (True, False)
    if name == "descriptor":
        return isinstance(value, str | None)
    if name == "searches":
        return _is_details(value)
    try:
        return name not in _DEFAULTS or bool(Settings(**{name: value}))  # Or another release's.
    except (PhototaggerError, TypeError):
        return False


def _is_decision(value: Any) -> bool:
    match value:
        case [str(state), str(origin), int() | float()]:
            return state in set(State) and origin in set(Origin)
    return False


def _is_places(value: Any) -> bool:
    match value:
        case [list(roots), list(files)]:
            return _are_rows(roots, _is_text, _is_texts) and _are_rows(
                files, _is_int, _is_text, _is_int
            )
    return False


def _is_exchange(value: Any) -> bool:
    write = _is_paths, _is_paths, _is_paths, _is_details, (0, 1, 2).__contains__
    return (
        isinstance(value, dict)
        and value.keys() <= {"writes", "aliases", "is_partial"}
        and _are_rows(value.get("writes", []), *write)
        and _are_rows(value.get("aliases", []), _is_texts, _is_paths)
    )


def _are_rows(value: Any, *shapes: CellShape) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and len(row) == len(shapes) and all(map(operator.call, shapes, row))
        for row in value
    )


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_int(value: Any) -> bool:
    return isinstance(value, int)


def _is_details(value: Any) -> bool:
    return isinstance(value, dict) and _is_texts([*value.values()])


def _is_box(value: Any) -> bool:
    return _are_rows([value], *[lambda edge: isinstance(edge, int | float)] * 4)


def _is_outlines(value: Any) -> bool:
    shapes = lambda box: box is None or _is_box(box), _is_text, _is_text, [*Maker].__contains__
    return (
        isinstance(value, dict)
        and value.keys() <= set(SourceKind)
        and all(_are_rows(its, *shapes, _is_text) for its in value.values())
    )


_REGION_FIELDS: dict[str, CellShape] = {
    REGIONS: lambda value: _are_rows(value, _is_box, _is_text),
    BY_SOURCE: _is_outlines,
}


def _is_fields(value: Any) -> bool:
    return isinstance(value, dict) and all(
        text is None or (isinstance(text, str) and _is_parsable(name, text))
        for name, text in value.items()
    )


def _is_parsable(field: str, text: str) -> bool:
    if field in _REGION_FIELDS:
        try:
            return _REGION_FIELDS[field](json.loads(text))
        except (ValueError, RecursionError):
            return False
    return field not in _PARSED_FIELDS or bool(re.fullmatch(_PARSED_FIELDS[field], text))


_SHAPES: dict[str, CellShape] = {
    "files.fields": _is_fields,
    "keyword_sources.keywords": _is_paths,
    "keyword_sources.withdrawn": _is_paths,
    "keyword_sources.details": _is_details,
    "keyword_sources.exchange": _is_exchange,
    "left_sidecars.keywords": _is_paths,
    "tags.synonyms": _is_texts,
}
_CHANGES: dict[str, CellShape] = {"rating": _is_text, "caption": _is_text, "places": _is_places}

JSON_COLUMNS: list[Column[Any]] = [
    column
    for table in metadata.tables.values()
    for column in table.columns
    if isinstance(column.type, JSON)
]


def fits(column: Column[Any], row: Any, value: Any) -> bool:
    """Tell whether a value can be that of a cell, given the plain cells of its row."""
    if value is None and column.nullable:
        return True
    if column.table is settings:
        return is_setting(row.name, value)
    if column.table is changes:
        if row.tag_id:
            return _is_decision(value) if row.photo_id else _is_tag_row(value)
        return row.detail not in _CHANGES or _CHANGES[row.detail](value)
    return not isinstance(column.type, _Shaped) or column.type.shape(value)


class _Shaped(TypeDecorator[Any]):
    """Refuses to load what would be misread, as the text "cat" would be for three synonyms."""

    impl = JSON
    cache_ok = True

    def __init__(self, shape: CellShape, nullable: bool) -> None:
        super().__init__()
        self.shape, self.nullable = shape, nullable

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        if (value is None and self.nullable) or self.shape(value):
            return value
        raise ValueError("a stored value has the wrong form")


for _column in JSON_COLUMNS:
    if _shape := _SHAPES.get(f"{_column.table.name}.{_column.name}"):
        _column.type = _Shaped(_shape, bool(_column.nullable))
