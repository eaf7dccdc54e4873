"""What a file's name says that it is."""

from pathlib import PurePath


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


RAW = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq k25 kdc mef mos mrw nef nrw orf ori pef raf raw rw2"
    " rwl sr2 srf srw x3f"
)
DECODED = RAW | _suffixes(
    "jpg jpeg jpe jfif mpo png apng tif tiff webp heic heif hif avif gif bmp jp2 j2k j2c jpf jpx"
    " pbm pgm ppm pnm"
)
# Found like any photo, so that the user is told about them.
UNDECODED = _suffixes("jxl jxr wdp psd psb xcf kra afphoto exr hdr tga pcx pcd bpg gpr")
PHOTOS = DECODED | UNDECODED
VIDEOS = _suffixes("3g2 3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv webm wmv")
EMBEDDABLE = _suffixes("jpg jpeg jpe jfif png tif tiff")
SIDECAR = ".xmp"


def suffix_of(name: str) -> str:
    """Return a name's extension in lower case, with its dot."""
    _stem, dot, extension = name.rpartition(".")
    return dot and f".{extension.lower()}"


def is_raw(path: PurePath | str) -> bool:
    """Say whether a file is a camera RAW."""
    return suffix_of(str(path)) in RAW


def can_embed(path: PurePath) -> bool:
    """Say whether a file's name promises a format that keywords are embedded in."""
    return suffix_of(path.name) in EMBEDDABLE
