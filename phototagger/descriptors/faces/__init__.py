"""Finding and describing faces, with dlib's models.

Importing this package loads no model or library. Workers import `finding`, which does.
"""

from phototagger.descriptors.faces.installation import (
    download_bytes,
    install,
    is_installed,
    missing,
)

__all__ = ["download_bytes", "install", "is_installed", "missing"]
