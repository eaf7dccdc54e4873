"""The three files of the installed model."""

from phototagger.descriptors.weights.manifest import Manifest

VISION, TEXT, TOKENIZER = PARTS = "vision.onnx", "text.onnx", "tokenizer.json"

_MANIFEST = Manifest("SigLIP", PARTS)
is_installed, is_sound = _MANIFEST.is_installed, _MANIFEST.is_sound
write_manifest, checked, checksum = _MANIFEST.write, _MANIFEST.checked, _MANIFEST.checksum
