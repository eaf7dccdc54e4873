"""The 297 global features of Wu et al. 2009: colour, edges, Gabor texture and binary patterns.

The values have unlike scales, so standardise each over the library before comparing photos.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.descriptors.descriptor import Descriptor, scaled

SIZE = 297

_PIXELS = 160 * 120
_GRID = 3
_EDGE_BINS = 36
_GABOR_BANDS = [(0, 1), (0, 2), (0, 4), (1, 2), (2, 2)]  # The channel, and how far it is shrunk.
_GABOR_ORIENTATIONS = 8
_GABOR_WIDTH = 9
_RING = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)]


def describe(image: Image.Image) -> Vector:
    """Return 81 colour moments, 37 edge bins, 120 Gabor moments and 59 pattern bins."""
    small = scaled(image.convert("RGB"), _PIXELS)
    channels, grey = _opponent_channels(small), np.asarray(small.convert("L"))
    blocks = _colour_moments(channels), _edges(grey), _gabor_moments(channels), _patterns(grey)
    return np.concatenate(blocks, dtype=np.float32)


def _opponent_channels(image: Image.Image) -> Matrix:
    """Return brightness, red against green, and yellow against blue, in about the units of RGB.

    The two colours are relative to brightness, so shade changes them little.
    """
    red, green, blue = (np.asarray(band, np.float32) for band in image.split())
    total = red + green + blue + 30  # The offset keeps noise in the dark from passing as colour.
    return np.stack(
        [total / 3, 255 * (red - green) / total, 128 * (red + green - 2 * blue) / total]
    )


def _moments(rows: Matrix) -> tuple[Vector, Vector, Vector]:
    """Return each row's mean, deviation, and the cube root of its third central moment."""
    mean = rows.mean(axis=1)
    centred = rows - mean[:, None]
    squares = centred * centred
    return mean, np.sqrt(squares.mean(axis=1)), np.cbrt((squares * centred).mean(axis=1))


def _colour_moments(channels: Matrix) -> Vector:
    """Three moments of each channel in each cell of a grid, with their long tails drawn in."""
    height, width = channels.shape[1] // _GRID, channels.shape[2] // _GRID
    cells = channels[:, : _GRID * height, : _GRID * width].reshape(3, _GRID, height, _GRID, width)
    mean, deviation, skew = _moments(cells.swapaxes(2, 3).reshape(-1, height * width))
    brightness, colour = np.split(mean, [_GRID**2])
    return np.concatenate(
        [brightness, np.arcsinh(colour / 8), np.log1p(deviation), skew / (deviation + 1)]
    )


def _edges(grey: Ints) -> Vector:
    """The directions of Canny's edge pixels, and the share of pixels that lie on an edge."""
    import cv2  # Here, since a query needs this module only for its identity.

    dx, dy = cv2.spatialGradient(cv2.GaussianBlur(grey, (3, 3), 0))
    edges = cv2.Canny(dx, dy, 30, 80, L2gradient=True) > 0
    bins = np.rint(np.arctan2(dy[edges], dx[edges]) * _EDGE_BINS / (2 * np.pi)).astype(int)
    counts = np.bincount(bins % _EDGE_BINS, minlength=_EDGE_BINS)
    return np.sqrt(np.append(counts / max(len(bins), 1), edges.mean()))


@cache
def _gabor_bank() -> Matrix:
    """Return the even, then the odd filters of one scale, a flattened filter a row."""
    y, x = np.indices((_GABOR_WIDTH, _GABOR_WIDTH)).reshape(2, -1) - _GABOR_WIDTH // 2
    angles = np.arange(_GABOR_ORIENTATIONS)[:, None] * np.pi / _GABOR_ORIENTATIONS
    envelope = np.exp(-(x * x + y * y) / (2 * 2.0**2))
    envelope /= envelope.sum()
    waves = np.exp(2j * np.pi / 3.5 * (x * np.cos(angles) + y * np.sin(angles)))
    filters = envelope * (waves - (waves @ envelope)[:, None])  # Blind to flat brightness.
    return np.concatenate([filters.real, filters.imag], dtype=np.float32)


def _gabor_moments(channels: Matrix) -> Vector:
    """Three moments of the response in each band and orientation.

    The photo shrinks and the filters stay small, which makes a band one matrix product.
    """
    values = []
    for channel, factor in _GABOR_BANDS:
        level = np.asarray(Image.fromarray(channels[channel]).reduce(factor))
        padded = np.pad(level, _GABOR_WIDTH // 2, mode="symmetric")
        windows = sliding_window_view(padded, (_GABOR_WIDTH, _GABOR_WIDTH))[::2, ::2]
        even, odd = np.split(_gabor_bank() @ windows.reshape(-1, _GABOR_WIDTH**2).T, 2)
        mean, deviation, skew = _moments(np.sqrt(even * even + odd * odd))
        values += [np.sqrt(mean), deviation / (mean + 0.1), skew / (deviation + 0.1)]
    return np.concatenate(values)


@cache
def _pattern_bins() -> Ints:
    """Give each of the 58 rings with at most two changes its own bin, and all others the last."""
    uniform = np.array([(c ^ (c >> 1 | c << 7 & 255)).bit_count() <= 2 for c in range(256)])
    bins: Ints = np.where(uniform, uniform.cumsum() - 1, uniform.sum())
    return bins


def _patterns(grey: Ints) -> Vector:
    """The histogram of uniform local binary patterns."""
    centre = grey[1:-1, 1:-1]
    height, width = centre.shape
    codes = np.zeros(centre.shape, np.uint8)
    for y, x in _RING:
        codes = 2 * codes + (grey[y : y + height, x : x + width] >= centre)
    counts = np.bincount(_pattern_bins(), np.bincount(codes.ravel(), minlength=256))
    return np.sqrt(counts / codes.size)


CLASSIC = Descriptor("classic", "Classic", "classic-1", SIZE, describe, standardise=True)
