"""Eight-bit linear layers for x86 processors that have AVX2 but no VNNI.

Runtimes widen each pair of products to 32 bits at once, which takes the multiplier a second time.
Here 32 products are summed in 16 bits first. By the Cauchy-Schwarz inequality, such a sum is at
most the length of its inputs times that of its weights. So each block of a token's inputs is
scaled until that fits, and no sum can overflow.
"""

import platform
from collections.abc import Callable
from functools import cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
from llvmlite import binding, ir

from phototagger.core.arrays import Matrix
from phototagger.descriptors.siglip.products import Rounded
from phototagger.descriptors.siglip.vision.llvm import FLOAT, I8, I16, I32, I64, Code, Value

_TOKENS, _OUTPUTS = 6, 16
"""A tile of the result. Its sums take 12 of the 16 registers."""
_BLOCK = 64
"""Inputs that share a scale. Each step takes four: two for one sum, and two for another."""
_STEPS = _BLOCK // 4
_ZERO = 128
"""The instruction takes its inputs unsigned."""
_LINE = 4 * _OUTPUTS
"""The bytes of one step's weights, which fill a cache line."""
_HALVES = 0, _LINE // 2
_WEIGHTS_SIZE = (1 + _STEPS) * _LINE  # Where a block's sums start, and then its weights.
_INPUTS_SIZE = _BLOCK + 4  # A token's block as bytes, and then its scale.
_TILE_SIZE = _TOKENS * _INPUTS_SIZE

_BYTES, _SHORTS, _INTS = ir.VectorType(I8, 32), ir.VectorType(I16, 16), ir.VectorType(I32, 8)
_FLOATS, _ONE_FLOAT = ir.VectorType(FLOAT, 8), ir.VectorType(FLOAT, 1)


def can_run() -> bool:
    return _has("avx2") and _has("fma")


def is_best() -> bool:
    """With VNNI, ONNX Runtime multiplies and widens in one instruction."""
    return can_run() and not (_has("avxvnni") or _has("avx512vnni"))


@cache
def _has(feature: str) -> bool:
    return platform.machine() in ("x86_64", "AMD64") and bool(
        binding.get_host_cpu_features()[feature]
    )


class ShortSums:
    """Applies a layer whose weights are within ±64, and whose sides are multiples of 64."""

    def __init__(self, layer: Rounded) -> None:
        self._round, self._multiply = _rounding(), _multiplying()
        self._scales, self._bias = (np.ascontiguousarray(each, np.float32) for each in layer[1:])
        self._blocks, outputs = len(layer.weight) // _BLOCK, len(layer.bias)
        by_sum = layer.weight.reshape(self._blocks, _STEPS, 2, 2, outputs)
        squares = np.square(by_sum, dtype=np.int16).sum(axis=(1, 3), dtype=np.int32)
        longest = np.sqrt(squares.max(axis=(1, 2), initial=1))
        # Rounding moves each of a sum's 32 inputs by a half at most, and so their length by 2.83.
        self._lengths = (np.iinfo(np.int16).max / longest - 3).astype(np.float32)

        lines = np.empty((self._blocks, 1 + _STEPS, outputs, 4), np.int8)
        # Sums wrap around, so one that starts without the share of `_ZERO` ends at the true value.
        starts = -_ZERO * by_sum.sum(axis=(1, 3), dtype=np.int16)
        lines[:, 0].view(np.int16)[:] = starts.swapaxes(1, 2)
        for at in range(4):
            lines[:, 1:, :, at] = layer.weight[at::4].reshape(self._blocks, _STEPS, outputs)
        panels = lines.reshape(-1, outputs // _OUTPUTS, _LINE).swapaxes(0, 1)
        self._weights = _aligned(panels.shape, np.int8)
        self._weights[:] = panels

    def __call__(self, values: Matrix) -> Matrix:
        values = np.ascontiguousarray(values, np.float32).reshape(len(values), self._blocks, _BLOCK)
        tiles, outputs = -(-len(values) // _TOKENS), len(self._bias)
        inputs = np.zeros((tiles, self._blocks, _TILE_SIZE), np.uint8)
        result: Matrix = _aligned((tiles * _TOKENS, outputs), np.float32)
        self._round(*_addresses(values, self._lengths, inputs), len(values), self._blocks)
        arrays = _addresses(inputs, self._weights, self._scales, self._bias, result)
        self._multiply(*arrays, tiles, self._blocks, outputs // _OUTPUTS)
        return result[: len(values)]


def _aligned(shape: tuple[int, ...], kind: type[np.generic]) -> Any:
    size = prod(shape) * np.dtype(kind).itemsize
    room = np.empty(size + _LINE, np.uint8)
    return room[-room.ctypes.data % _LINE :][:size].view(kind).reshape(shape)


def _addresses(*arrays: Any) -> list[int]:
    return [array.ctypes.data for array in arrays]


@cache
def _rounding() -> Callable[..., None]:
    """Round each block to bytes, as finely as a byte and the allowed length permit."""
    code = Code(arrays=3, counts=2)
    do, (values, lengths, inputs, tokens, blocks) = code.do, code.arguments
    floats = ir.VectorType(FLOAT, _BLOCK)
    with code.each(tokens) as token, code.each(blocks) as block:
        given = code.read(floats, values, (token, blocks, 4 * _BLOCK), (block, 4 * _BLOCK))
        squares, allowed = do.fmul(given, given), code.read(_ONE_FLOAT, lengths, (block, 4))
        both = code.fold(code.pick(code.fold(squares, do.fadd, 4), [0, 2, 1, 3]), do.fadd, 2)
        by_length = do.fdiv(code.fold(both, code.larger, 1), do.fmul(allowed, allowed))
        by_size = do.fmul(code.fold(squares, code.larger, 1), _ONE_FLOAT(127.0**-2))
        squared = code.larger(code.larger(by_length, by_size), _ONE_FLOAT(1e-30))
        scale = code.intrinsic("sqrt.v1f32", _ONE_FLOAT, squared)
        scaled = do.fmul(given, code.pick(do.fdiv(_ONE_FLOAT(1.0), scale), [0] * _BLOCK))
        whole = do.fptosi(do.fadd(scaled, floats(_ZERO + 0.5)), ir.VectorType(I32, _BLOCK))

        tile, row = do.udiv(token, I64(_TOKENS)), do.urem(token, I64(_TOKENS))
        place = (tile, blocks, _TILE_SIZE), (block, _TILE_SIZE), (row, _INPUTS_SIZE)
        code.write(do.trunc(whole, ir.VectorType(I8, _BLOCK)), inputs, *place)
        code.write(scale, inputs, *place, _BLOCK)
    return code.compile()


@cache
def _multiplying() -> Callable[..., None]:
    """Keep a panel of 16 outputs' weights in the cache, while all tokens pass by."""
    code = Code(arrays=5, counts=3)
    inputs, weights, scales, bias, result, tiles, blocks, panels = code.arguments
    cells = [*product(range(_TOKENS), _HALVES)]
    totals = [code.do.alloca(_FLOATS) for _ in cells]

    def add_product(first: Value, second: Value, to: Value) -> Value:
        return code.intrinsic("fma.v8f32", _FLOATS, first, second, to)

    with code.each(panels) as panel, code.each(tiles) as tile:
        for total in totals:
            code.write(_FLOATS(0.0), total)
        with code.each(blocks) as block:
            rows = code.at(inputs, (tile, blocks, _TILE_SIZE), (block, _TILE_SIZE))
            lines = code.at(weights, (panel, blocks, _WEIGHTS_SIZE), (block, _WEIGHTS_SIZE))
            ahead = code.at(lines, (blocks, _WEIGHTS_SIZE), (tile, _LINE))  # In the next panel.
            code.intrinsic("prefetch.p0", ir.VoidType(), ahead, I32(0), I32(2), I32(1))
            for (row, _), sums, total in zip(cells, _sums(code, rows, lines), totals, strict=True):
                wide = code.intrinsic("x86.avx2.pmadd.wd", _INTS, sums, _SHORTS(1))
                scale = _spread(code, rows, row * _INPUTS_SIZE + _BLOCK)
                before = code.read(_FLOATS, total)
                code.write(add_product(code.do.sitofp(wide, _FLOATS), scale, before), total)
        for (row, half), total in zip(cells, totals, strict=True):
            column = (panel, _LINE), half
            scale, shift = (code.read(_FLOATS, each, *column) for each in (scales, bias))
            token = (tile, _TOKENS, panels, _LINE), (row, panels, _LINE)
            code.write(
                add_product(code.read(_FLOATS, total), scale, shift), result, *token, *column
            )
    return code.compile()


def _sums(code: Code, rows: Value, lines: Value) -> list[Value]:
    """Return one block's 16-bit sums, for each token and each half of the panel."""
    sums = [code.read(_SHORTS, lines, half) for half in _HALVES] * _TOKENS
    with code.each(I64(_STEPS), sums) as step:
        weights = [code.read(_BYTES, lines, _LINE, (step, _LINE), half) for half in _HALVES]
        for row in range(_TOKENS):
            four = code.do.bitcast(_spread(code, rows, row * _INPUTS_SIZE, (step, 4)), _BYTES)
            for cell, weight in enumerate(weights, 2 * row):
                pairs = code.intrinsic("x86.avx2.pmadd.ub.sw", _SHORTS, four, weight)
                sums[cell] = code.do.add(sums[cell], pairs)
    return sums


def _spread(code: Code, address: Value, *offsets: Any) -> Value:
    return code.pick(code.read(_ONE_FLOAT, address, *offsets), [0] * 8)
