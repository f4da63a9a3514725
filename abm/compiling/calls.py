"""How the rules call a strategy or a tilt rule, which they know only as a *decider*.

A decider is a function `(seen, rng, block)` and its block. Compiled, the block is the address of
some memory that says which strategy to call and holds its parameters, so a new number for a
parameter compiles nothing. A bool has only two values, and is compiled in. The general loop jumps
to the machine code that the block names, and so serves every strategy of its game. A tailored
loop has its strategies inlined.

The block of a player who remembers names two more methods, and holds its memory.
"""

import inspect
import typing
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from pokerlab.abm.compiling.jit import inlined, share_property
from pokerlab.abm.compiling.stream import STREAM_TYPE, Stream, local_stream
from pokerlab.abm.compiling.tuple_views import TupleView, emit_view
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import AgentError

Decider = tuple[Callable[[Any, Stream, Any], int], Any]

# The words that a block begins with: three addresses of machine code, and a place in `one_of`.
DECIDE, AFTER_HAND, AFTER_MATCH, PLACE = HEAD = range(4)

_LONGEST_TUPLE = 16  # A longer one is not copied, and so cannot be joined or sliced.
_ITEMS = {"i": numba.int64, "f": numba.float64}


@inlined
def decide(decider: Decider, seen: Any, rng: Stream) -> int:
    return decider[0](seen, rng, decider[1])


def address_of(dispatcher: Any) -> int:
    (code,) = dispatcher.overloads.values()
    return int(code.library.get_pointer_to_function(code.fndesc.llvm_func_name))


def type_code(value: object) -> str | None:
    """Returns the code for a parameter's type in a block, or None if a block cannot hold it.

    A bool's code is "yes" or "no". Any other begins with "i" for ints or "f" for floats. A tuple's
    then has its length, or "t" if it is long, and an array's has "a".
    """
    if type(value) is bool:
        return "yes" if value else "no"
    if type(value) is np.ndarray:
        is_vector = value.ndim == 1 and value.dtype in (np.int64, np.float64)
        return f"{value.dtype.kind}a" if is_vector else None
    is_tuple = type(value) in (tuple, list)
    numbers = value if isinstance(value, tuple | list) and is_tuple else [value]
    if not all(
        type(each) is float or (type(each) is int and abs(each) < 2**63) for each in numbers
    ):
        return None
    letter = "f" if float in map(type, numbers) else "i"
    length = str(len(numbers)) if 0 < len(numbers) <= _LONGEST_TUPLE else "t"
    return letter + length * is_tuple


def words_of(values: Sequence[Any]) -> Ints:
    """Packs parameters for a block, a word for each number. A sequence begins with its length."""
    words = [np.empty(0, np.int64)]
    for value in values:
        numbers = np.array(value, np.float64 if (type_code(value) or "")[0] == "f" else np.int64)
        words += [np.array(numbers.shape, np.int64), numbers.ravel().view(np.int64)]
    return np.concatenate(words)


def one_of(functions: Sequence[Any]) -> Any:
    """Returns a function that calls the one of these which a block names, or any by address."""
    if len(functions) <= 1:
        return functions[0] if functions else _by_address
    place, last, others = len(functions) - 1, functions[-1], one_of(functions[:-1])

    @inlined
    def choose(seen: Any, rng: Stream, block: int) -> Any:
        is_last = word_of(block, PLACE) == place
        return last(seen, rng, block) if is_last else others(seen, rng, block)

    return choose


@inlined
def _by_address(seen: Any, rng: Stream, block: int) -> Any:
    return _call(word_of(block, DECIDE), seen, rng, block)


@inlined
def tell(block: int, method: int, news: Any) -> None:
    """Calls `AFTER_HAND` or `AFTER_MATCH`, if there is a block and it has that method."""
    if block and word_of(block, method):
        _call(word_of(block, method), news, local_stream(), block)  # It draws nothing.


def signature_for(seen: Any) -> Any:
    """Returns numba's signature of every decider that is shown this NamedTuple."""
    return numba.int64(_numba_type(seen), STREAM_TYPE, numba.int64)


@cache
def _numba_type(seen: Any) -> Any:
    """Returns numba's type for an annotated NamedTuple, and lets its properties compile too."""

    def of(annotation: Any) -> Any:
        if annotation in (tuple[int, ...], tuple[int, ...] | None):
            return TupleView(numba.int64)
        if typing.get_origin(annotation) is tuple:
            return types.BaseTuple.from_types([*map(of, typing.get_args(annotation))])
        if annotation not in (bool, int, float):
            raise AgentError(f"{seen.__name__} may hold only int, float, bool and tuples of them.")
        return numba.typeof(annotation())

    for name, _ in inspect.getmembers(seen, lambda member: isinstance(member, property)):
        share_property(name)
    return types.BaseTuple.from_types([*map(of, typing.get_type_hints(seen).values())], seen)


def _pointer(context: Any, builder: Any, address: Any, type_: Any) -> Any:
    return builder.inttoptr(address, context.get_value_type(type_).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _call(context: Any, entry: Any, seen: Any, rng: Any, block: Any) -> Any:
    callee = signature_for(seen.instance_class)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = context.call_conv.get_function_type(callee.return_type, callee.args)
        entry = builder.inttoptr(args[0], shape.as_pointer())
        status, answer = context.call_conv.call_function(
            builder, entry, callee.return_type, callee.args, args[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return answer

    return numba.int64(numba.int64, *callee.args), build


@intrinsic  # type: ignore[untyped-decorator]
def word_of(context: Any, block: Any, place: Any) -> Any:
    """In compiled code: the number at this place in a block."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.gep(_pointer(context, builder, args[0], numba.int64), args[1:]))

    return numba.int64(numba.int64, numba.int64), build


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def values_in(context: Any, block: Any, layout: Any) -> Any:
    """In compiled code: the tuple of the parameters that a block holds."""
    codes = layout.literal_value.split("_")[1:]
    result = types.Tuple([*map(_type_for, codes)])

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = context.get_constant(numba.int64, 8)
        cursor, values = builder.add(args[0], word.type(8 * len(HEAD))), []
        for code, type_ in zip(codes, result, strict=True):
            stored = type_ if type_ is numba.float64 else numba.int64
            first = builder.load(_pointer(context, builder, cursor, stored))
            cursor = builder.add(cursor, word)
            if type_ is numba.boolean:
                values.append(context.get_constant(type_, code == "yes"))
            elif len(code) == 1:
                values.append(first)
            else:
                items = _pointer(context, builder, cursor, type_.dtype)
                values.append(_sequence(context, builder, type_, items, first))
                cursor = builder.add(cursor, builder.mul(first, word))
        return context.make_tuple(builder, result, values)

    return result(block, layout), build


def _type_for(code: str) -> Any:
    if code in ("yes", "no"):
        return numba.boolean
    item, form = _ITEMS[code[0]], code[1:]
    if form.isdigit():
        return types.UniTuple(item, int(form))
    return {"": item, "t": TupleView(item), "a": types.Array(item, 1, "C", readonly=True)}[form]


def _sequence(context: Any, builder: Any, type_: Any, items: Any, length: Any) -> Any:
    if isinstance(type_, TupleView):
        return emit_view(context, builder, type_, items, length)
    if isinstance(type_, types.UniTuple):
        return builder.load(builder.bitcast(items, context.get_value_type(type_).as_pointer()))
    array, word = context.make_array(type_)(context, builder), length.type(8)
    context.populate_array(
        array, data=items, shape=[length], strides=[word], itemsize=word, meminfo=None
    )
    return array._getvalue()


def memory_reader(memory: Any) -> Any:
    """Returns a function with which compiled code takes the memory in a block as `self`."""

    def typed(context: Any, block: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = builder.add(args[0], args[0].type(8 * len(HEAD)))
            return builder.inttoptr(address, cgutils.voidptr_t)

        return memory(numba.int64), build

    return intrinsic(typed)


@intrinsic  # type: ignore[untyped-decorator]
def restore_memory(context: Any, block: Any, size: Any) -> Any:
    """In compiled code: overwrites a block's memory with the copy that follows it."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.add(args[0], args[0].type(8 * len(HEAD)))
        memory, copy = (
            builder.inttoptr(each, cgutils.voidptr_t)
            for each in (address, builder.add(address, args[1]))
        )
        cgutils.raw_memcpy(builder, memory, copy, args[1], 1)
        return args[1]

    return numba.int64(numba.int64, numba.int64), build


@intrinsic  # type: ignore[untyped-decorator]
def only_whole(context: Any, value: Any) -> Any:
    """Refuses to compile an action that is a float, which numba would silently cut short."""
    if not isinstance(value, types.Integer | types.IntEnumMember):
        what = "None" if isinstance(value, types.Optional | types.NoneType) else f"a {value}"
        raise numba.TypingError(f"it can return {what}, and an action is an int")
    return numba.int64(numba.int64), lambda context, builder, signature, args: args[0]
