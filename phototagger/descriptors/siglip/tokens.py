"""From a text to the text tower's input."""

import json
import shutil
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from phototagger.core.arrays import Ints

_TOKENS = 64
_END = 1
# A tokenizer would glue the words around these together, or read "</s>" as a command.
_SEPARATORS = str.maketrans(dict.fromkeys("/_|<>", " "))
_MOST_CHARACTERS = 1000  # More than 63 tokens hold. Merging takes quadratic time.


class Tokenizer(ABC):
    _padding: int
    """The towers were trained with no attention mask, so they read this too."""

    @abstractmethod
    def __init__(self, installed: Path) -> None: ...

    @staticmethod
    @abstractmethod
    def install(official: Path, target: Path) -> Ints | None:
        """Write the file to load. If it leaves tokens out, return the official ids of the rest."""

    def __call__(self, text: str) -> Ints:
        """Return the first 63 tokens, the end and the padding, in shape (1, 64)."""
        valid = text.encode(errors="replace").decode()  # File names can bring lone surrogates.
        ids = [*self._encode(valid.translate(_SEPARATORS))[: _TOKENS - 1], _END]
        return np.array([ids + [self._padding] * (_TOKENS - len(ids))], np.int64)

    @abstractmethod
    def _encode(self, text: str) -> Sequence[int]: ...


class EnglishTokenizer(Tokenizer):
    """SigLIP's 32,000 tokens. The official file itself folds case and drops punctuation."""

    _padding = _END

    def __init__(self, installed: Path) -> None:
        import tokenizers

        self._compiled = tokenizers.Tokenizer.from_str(installed.read_text("utf-8")).compile()

    @staticmethod
    def install(official: Path, target: Path) -> None:
        shutil.copyfile(official, target)

    def _encode(self, text: str) -> Sequence[int]:
        return list(self._compiled.encode(text, add_special_tokens=False).ids)


class GemmaTokenizer(Tokenizer):
    """SigLIP 2's 256,000 tokens, less those with capitals: the model was trained in lower case.

    This is SentencePiece's byte-pair encoding, which needs only the tokens in their order. The
    tokenizers library takes 400 MB and two seconds to load the official list of merges.
    """

    _padding = 0

    def __init__(self, installed: Path) -> None:
        self._ids = {token: at for at, token in enumerate(json.loads(installed.read_bytes()))}

    @staticmethod
    def install(official: Path, target: Path) -> Ints:
        ids: dict[str, int] = json.loads(official.read_bytes())["model"]["vocab"]
        kept = [token for token in ids if token == token.lower() or token.startswith("<0x")]
        kept.sort(key=ids.__getitem__)
        target.write_text(json.dumps(kept, ensure_ascii=False), "utf-8")
        return np.array([ids[token] for token in kept])

    def _encode(self, text: str) -> Sequence[int]:
        # macOS spells "é" as two characters in file names.
        words = unicodedata.normalize("NFC", text.lower()).split()
        ids, tokens = self._ids, list("▁".join(words)[:_MOST_CHARACTERS])
        while merges := [
            (ids[a + b], at) for at, (a, b) in enumerate(pairwise(tokens)) if a + b in ids
        ]:
            _, at = min(merges)
            tokens[at : at + 2] = [tokens[at] + tokens[at + 1]]
        spelt = ([t] if t in ids else [f"<0x{byte:02X}>" for byte in t.encode()] for t in tokens)
        return [ids[token] for each in spelt for token in each]
