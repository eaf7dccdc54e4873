"""Writing LLVM functions on short vectors, and compiling them for AVX2."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any

from llvmlite import binding, ir

I8, I16, I32, I64 = map(ir.IntType, (8, 16, 32, 64))
FLOAT = ir.FloatType()

Value = Any
Offset = int | tuple[int | Value, ...]
"""A number of bytes, or its factors."""


class Code:
    """One function, which takes the addresses of some arrays and then some counts."""

    def __init__(self, arrays: int, counts: int) -> None:
        signature = ir.FunctionType(ir.VoidType(), [ir.PointerType()] * arrays + [I64] * counts)
        function = ir.Function(ir.Module(), signature, "run")
        self.arguments = function.args
        self.do = ir.IRBuilder(function.append_basic_block())

    @contextmanager
    def each(self, count: Value, carried: list[Value] | None = None) -> Iterator[Value]:
        """Loop at least once. What the body leaves in `carried` goes on to the next turn."""
        do, carried = self.do, [] if carried is None else carried
        before, body = do.block, do.append_basic_block()
        do.branch(body)
        do.position_at_end(body)
        first = [I64(0), *carried]
        index, *carried[:] = variables = [do.phi(value.type) for value in first]
        yield index
        following, after = [do.add(index, I64(1)), *carried], do.append_basic_block()
        for variable, start, then in zip(variables, first, following, strict=True):
            variable.add_incoming(start, before)
            variable.add_incoming(then, do.block)
        do.cbranch(do.icmp_signed("<", following[0], count), body, after)
        do.position_at_end(after)

    def at(self, address: Value, *offsets: Offset) -> Value:
        for offset in offsets:
            factors = offset if isinstance(offset, tuple) else (offset,)
            distance = I64(prod(each for each in factors if isinstance(each, int)))
            for factor in factors:
                distance = distance if isinstance(factor, int) else self.do.mul(distance, factor)
            address = self.do.gep(address, [distance], source_etype=I8)
        return address

    def read(self, kind: Value, address: Value, *offsets: Offset) -> Value:
        return self.do.load(self.at(address, *offsets), align=1, typ=kind)

    def write(self, value: Value, address: Value, *offsets: Offset) -> None:
        self.do.store(value, self.at(address, *offsets), align=1)

    def pick(self, vector: Value, places: Sequence[int]) -> Value:
        return self.do.shuffle_vector(vector, vector, ir.VectorType(I32, len(places))([*places]))

    def fold(self, vector: Value, combine: Callable[[Value, Value], Value], count: int) -> Value:
        """Combine a vector's halves until it has `count` values."""
        while (size := vector.type.count) > count:
            halves = range(size // 2), range(size // 2, size)
            vector = combine(*(self.pick(vector, half) for half in halves))
        return vector

    def larger(self, first: Value, second: Value) -> Value:
        return self.do.select(self.do.fcmp_ordered(">", first, second), first, second)

    def intrinsic(self, name: str, result: Value, *arguments: Value) -> Value:
        signature = ir.FunctionType(result, [each.type for each in arguments])
        function = self.do.module.declare_intrinsic(f"llvm.{name}", fnty=signature)
        return self.do.call(function, arguments)

    def compile(self) -> Callable[..., None]:
        """End the function, and return it. It runs without the GIL."""
        self.do.ret_void()
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        machine = binding.Target.from_default_triple().create_target_machine("haswell", jit=True)
        module = binding.parse_assembly(str(self.do.module))
        engine = binding.create_mcjit_compiler(module, machine)
        engine.finalize_object()
        signature = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * len(self.arguments))
        function: Any = signature(engine.get_function_address("run"))
        function.engine = engine  # It owns the machine code.
        return function  # type: ignore[no-any-return]
