"""Handing tags on: XMP, tables and keyword lists."""
