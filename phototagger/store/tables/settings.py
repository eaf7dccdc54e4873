"""A library's settings. Only those that were chosen are stored, so defaults can improve."""

from dataclasses import fields, replace
from typing import Any

from sqlalchemy import insert, select

from phototagger.core.errors import PhototaggerError
from phototagger.core.settings import Settings
from phototagger.store.damage.shapes import is_setting
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit
from phototagger.store.schema import settings

_NAMES = {field.name for field in fields(Settings)}


def load_settings(db: Transaction) -> Settings:
    stored = {name: value for name, value in db.execute(select(settings)) if name in _NAMES}
    if not all(is_setting(name, value) for name, value in stored.items()):
        raise ValueError("a stored setting has the wrong form")
    return Settings(**stored)


def save_settings(db: Transaction, **chosen: Any) -> Settings:
    if unknown := chosen.keys() - _NAMES:
        raise PhototaggerError(f"There is no setting named {min(unknown)}.")
    result = replace(load_settings(db), **chosen)
    if wrong := [name for name, value in chosen.items() if not is_setting(name, value)]:
        raise PhototaggerError(f"The setting {wrong[0]} cannot be {chosen[wrong[0]]!r}.")
    for name, value in chosen.items():
        db.execute(insert(settings).prefix_with("OR REPLACE").values(name=name, value=value))
    Edit(db, "configure").touch([None])
    return result
