"""How the rules call a strategy or a tilt rule, which they know only as a *decider*.

A decider is a function `(seen, rng, block)` and its block. Compiled, the block is the address of
some memory that says which strategy to call and holds its parameters, so a new number for a
parameter compiles nothing. A bool has only two values, and is compiled in. The general engine jumps
to the machine code that the block names, and so serves every strategy of its game. An engine for a
long run has its strategies inlined.
"""

import inspect
import typing
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from pokerlab.abm.compiling.jit import inlined, share_property
from pokerlab.abm.compiling.stream import STREAM_TYPE, Stream
from pokerlab.abm.values.errors import AgentError

Decider = tuple[Callable[[Any, Stream, Any], int], Any]

_SCALARS = {"y": numba.boolean, "n": numba.boolean, "i": numba.int64, "f": numba.float64}
_VECTOR = numba.types.Array(numba.float64, 1, "C", readonly=True)


@inlined
def decide(decider: Decider, seen: Any, rng: Stream) -> int:
    return decider[0](seen, rng, decider[1])


def block(dispatcher: Any, place: int, values: Sequence[Any]) -> NDArray[np.int64]:
    """The machine code's address, its place in `one_of`, and the parameters, a word each.

    An array takes its length and then its items.
    """
    (code,) = dispatcher.overloads.values()
    entry = code.library.get_pointer_to_function(code.fndesc.llvm_func_name)
    words = [np.array([entry, place], np.int64)]
    for value in values:
        if isinstance(value, np.ndarray):
            words += [np.array([len(value)], np.int64), value.astype(np.float64).view(np.int64)]
        else:
            words.append(np.array([value], float if type(value) is float else np.int64).view("i8"))
    return np.concatenate(words)


def one_of(functions: Sequence[Any]) -> Any:
    """The function for a decider whose block names one of these, or, without any, anything."""
    if len(functions) <= 1:
        return functions[0] if functions else _by_address
    place, last, others = len(functions) - 1, functions[-1], one_of(functions[:-1])

    @inlined
    def choose(seen: Any, rng: Stream, block: int) -> Any:
        return last(seen, rng, block) if _place(block) == place else others(seen, rng, block)

    return choose


@inlined
def _by_address(seen: Any, rng: Stream, block: int) -> Any:
    return _call(block, seen, rng)


def type_code(value: object) -> str | None:
    """The letter for a parameter in a block's layout, or None if a block cannot hold it.

    A bool's letter is its value: yes or no.
    """
    if isinstance(value, np.ndarray):
        return "v"
    if type(value) is int and abs(value) >= 2**63:
        return None
    if type(value) is bool:
        return "y" if value else "n"
    return {int: "i", float: "f"}.get(type(value))


def signature_for(seen: Any) -> Any:
    """Of every decider that looks at this NamedTuple."""
    return numba.int64(_numba_type(seen), STREAM_TYPE, numba.int64)


@cache
def _numba_type(seen: Any) -> Any:
    """From the annotations. The NamedTuple's properties compile too, and cost nothing unused."""

    def example(annotation: Any) -> Any:
        if typing.get_origin(annotation) is tuple:
            return tuple(map(example, typing.get_args(annotation)))
        if annotation not in (bool, int, float):
            raise AgentError(f"{seen.__name__} may hold only int, float, bool and tuples of them.")
        return annotation()

    for name, _ in inspect.getmembers(seen, lambda member: isinstance(member, property)):
        share_property(name)
    return numba.typeof(seen(*map(example, typing.get_type_hints(seen).values())))


def _load(context: Any, builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.inttoptr(address, context.get_value_type(kind).as_pointer()))


@intrinsic  # type: ignore[untyped-decorator]
def _call(context: Any, decider: Any, seen: Any, rng: Any) -> Any:
    callee = signature_for(seen.instance_class)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block, seen, rng = args
        shape = context.call_conv.get_function_type(callee.return_type, callee.args)
        entry = builder.inttoptr(_load(context, builder, block, numba.int64), shape.as_pointer())
        status, answer = context.call_conv.call_function(
            builder, entry, callee.return_type, callee.args, (seen, rng, block)
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return answer

    return numba.int64(numba.int64, callee.args[0], rng), build


@inlined
def _place(block: int) -> Any:
    """A plain function, because numba cannot cache a closure that names an intrinsic."""
    return _second_word(block)


@intrinsic  # type: ignore[untyped-decorator]
def _second_word(context: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _load(context, builder, builder.add(args[0], args[0].type(8)), numba.int64)

    return numba.int64(numba.int64), build


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def values_in(context: Any, block: Any, layout: Any) -> Any:
    """In compiled code: the tuple of bools, ints, floats and arrays that a block holds."""
    result = numba.types.Tuple([_SCALARS.get(code, _VECTOR) for code in layout.literal_value])

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = context.get_constant(numba.int64, 8)
        cursor, values = builder.add(args[0], word.type(16)), []
        for code, kind in zip(layout.literal_value, result, strict=True):
            stored = kind if kind is numba.float64 else numba.int64
            number, cursor = _load(context, builder, cursor, stored), builder.add(cursor, word)
            if kind is _VECTOR:
                array = context.make_array(kind)(context, builder)
                data = builder.inttoptr(cursor, array.data.type)
                context.populate_array(
                    array, data=data, shape=[number], strides=[word], itemsize=word, meminfo=None
                )
                values.append(array._getvalue())
                cursor = builder.add(cursor, builder.mul(number, word))
            elif kind is numba.boolean:
                values.append(context.get_constant(kind, code == "y"))
            else:
                values.append(number)
        return context.make_tuple(builder, result, values)

    return result(block, layout), build


@intrinsic  # type: ignore[untyped-decorator]
def only_whole(context: Any, value: Any) -> Any:
    """Refuses to compile an action that is a float, which numba would silently cut short."""
    if isinstance(value, numba.types.Integer):
        return numba.int64(numba.int64), lambda context, builder, signature, args: args[0]
    return None
