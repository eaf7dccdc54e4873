"""The first released schema. A new library is made from `store.schema`, not by migrations."""

revision = "0001"
down_revision = None
