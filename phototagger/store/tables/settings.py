"""A library's settings. Only those that were chosen are stored, so defaults can improve."""

from dataclasses import fields, replace
from typing import Any

from sqlalchemy import insert, select

from phototagger.core.errors import PhototaggerError
from phototagger.core.settings import Settings
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit
from phototagger.store.schema import settings

_NAMES = {field.name for field in fields(Settings)}


def load_settings(db: Transaction) -> Settings:
    stored = db.execute(select(settings))
    return Settings(**{name: value for name, value in stored if name in _NAMES})


def save_settings(db: Transaction, **chosen: Any) -> Settings:
    if unknown := chosen.keys() - _NAMES:
        raise PhototaggerError(f"There is no setting named {min(unknown)}.")
    result = replace(load_settings(db), **chosen)
    for name, value in chosen.items():
        db.execute(insert(settings).prefix_with("OR REPLACE").values(name=name, value=value))
    Edit(db, "configure").touch([None])
    return result
