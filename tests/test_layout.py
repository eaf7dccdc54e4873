"""The rules of the layout that import-linter cannot hold."""

import ast
import re
from collections import Counter
from pathlib import Path

import phototagger

PACKAGE = Path(phototagger.__file__).parent


def types_in(path):
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.ClassDef):
            yield node.name.lstrip("_")
        elif isinstance(node, ast.Assign) and "TypeVar" not in ast.unparse(node.value):
            yield from re.findall(r"^_?([A-Z][a-z]\w*)$", ast.unparse(node.targets[0]))


def test_no_two_types_share_a_name():
    counts = Counter(name for path in PACKAGE.rglob("*.py") for name in types_in(path))
    assert counts["Library"] == 1
    assert [name for name, count in counts.items() if count > 1] == []


def test_no_folder_has_more_than_a_dozen_modules():
    sizes = Counter(path.parent for path in PACKAGE.rglob("[!_]*.py"))
    assert max(sizes.values()) <= 12, sizes.most_common(3)


def test_the_window_inverts_no_flags():
    """On Windows, PySide's `~modifier` lacks every other modifier too."""
    sources = (path.read_text("utf-8") for path in (PACKAGE / "gui").rglob("*.py"))
    assert [each for each in sources if re.search(r"(modifiers|flags)\(\) & ~", each)] == []
