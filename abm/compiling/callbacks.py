"""Lets compiled code call a Python function as if it were a compiled decider.

It goes through Python's C interface, and not through ctypes, which would print and drop whatever is
raised outside the function's own `try`, such as a Ctrl-C. Here any exception ends the compiled
loop, and is raised where Python called that loop.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import ONE_AT_A_TIME, compile_function
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.compiling.tuple_views import TupleView

# It takes a player, the fields of what that player sees, and the two words of the random stream.
# It returns the answer, and the two words as they are afterwards.
Callback = Callable[[Any, tuple[Any, ...], int, int], tuple[int, int, int]]

# After its head, a Python player's block has the `id` of a `Callback` for each of `calls.DECIDE`,
# `calls.AFTER_HAND` and `calls.AFTER_MATCH`, and then that of the player.
FIRST_CALLBACK = len(calls.HEAD)
PLAYER = FIRST_CALLBACK + calls.AFTER_MATCH + 1


@cache
def caller_of(method: int, seen: type) -> Any:
    """Compiles a decider that passes the NamedTuple `seen` to a block's callback for `method`."""
    place = FIRST_CALLBACK + method

    def call(seen: Any, rng: Stream, block: int) -> Any:
        callback, player = calls.word_of(block, place), calls.word_of(block, PLAYER)
        answer, rng.state0, rng.state1 = _call(callback, player, seen, rng.state0, rng.state1)
        return answer

    name = f"python_{method}_{seen.__module__}_{seen.__name__}".replace(".", "_")
    with ONE_AT_A_TIME:
        return compile_function(call, calls.signature_for(seen), name, [seen])


@intrinsic  # type: ignore[untyped-decorator]
def _call(context: Any, callback: Any, player: Any, seen: Any, state0: Any, state1: Any) -> Any:
    returned = types.UniTuple(numba.int64, 3)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        callback, player = (builder.inttoptr(address, python.pyobj) for address in args[:2])
        values = [_boxed(python, *each) for each in zip(signature.args[2:], args[2:], strict=True)]
        result = python.call_function_objargs(callback, [player, *values])
        for value in values:
            python.decref(value)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        numbers = [python.long_as_longlong(python.tuple_getitem(result, n)) for n in range(3)]
        python.decref(result)
        python.gil_release(lock)
        return context.make_tuple(builder, returned, numbers)

    return returned(numba.int64, numba.int64, seen, numba.int64, numba.int64), build


def _boxed(python: Any, type_: Any, value: Any) -> Any:
    """Writes the instructions that make a Python object of a number, a bool or a tuple of them."""
    builder, size, object_ = python.builder, python.py_ssize_t, python.pyobj
    # numba's own helpers for tuples take only a length that is known as it compiles.
    new_tuple = python._get_function(ir.FunctionType(object_, [size]), "PyTuple_New")
    shape = ir.FunctionType(ir.IntType(32), [object_, size, object_])
    set_item = python._get_function(shape, "PyTuple_SetItem")
    if isinstance(type_, types.BaseTuple):
        result = builder.call(new_tuple, [size(len(type_))])
        for place, item in enumerate(type_):
            field = _boxed(python, item, builder.extract_value(value, place))
            builder.call(set_item, [result, size(place), field])
        return result
    if not isinstance(type_, TupleView):
        return python.from_native_value(type_, value)

    view = python.context.make_helper(builder, type_, value)
    result = cgutils.alloca_once(builder, python.pyobj)
    is_none = builder.icmp_signed("<", view.length, view.length.type(0))
    with builder.if_else(is_none) as (if_none, otherwise):
        with if_none:
            builder.store(python.make_none(), result)
        with otherwise:
            items = builder.call(new_tuple, [view.length])
            with cgutils.for_range(builder, view.length) as loop:
                item = builder.load(builder.gep(view.items, [loop.index]))
                builder.call(set_item, [items, loop.index, _boxed(python, type_.dtype, item)])
            builder.store(items, result)
    return builder.load(result)
