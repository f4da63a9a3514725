"""Lets compiled code leave a call from any depth, and keep a NamedTuple for a later call.

numba's `except` cannot tell exceptions apart, or raise one again. So a pause travels as the status
that ends a generator, which nothing else in the rules has.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic

from pokerlab.abm.compiling import calls


@intrinsic  # type: ignore[untyped-decorator]
def pause(context: Any) -> Any:
    """In compiled code: leaves every function up to the one that was made `pausable`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.if_then(cgutils.true_bit):
            context.call_conv.return_stop_iteration(builder)
        return context.get_dummy_value()

    return numba.void(), build


def pausable(function: Callable[..., None]) -> Any:
    """Wraps a function that may `pause`, for use in compiled code.

    The wrapper takes the arguments as a tuple, and returns whether the function got to its end.
    """

    def typed(context: Any, arguments: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            inner = numba.void(*arguments)
            code = context.compile_subroutine(builder, function, inner)
            values = cgutils.unpack_tuple(builder, args[0])
            status, _ = context.call_internal_no_propagate(builder, code.fndesc, inner, values)
            goes_on = builder.not_(status.is_stop_iteration)
            with cgutils.if_unlikely(builder, builder.and_(status.is_error, goes_on)):
                context.call_conv.return_status_propagate(builder, status)
            return goes_on

        return numba.boolean(arguments), build

    return intrinsic(typed)


def words_for(seen: Any) -> int:
    """Returns how many words are enough to `store` a NamedTuple of this class."""

    def count(type_: Any) -> int:
        return sum(map(count, type_)) if isinstance(type_, types.BaseTuple) else 1

    return count(calls.signature_for(seen).args[0])


@intrinsic  # type: ignore[untyped-decorator]
def store(context: Any, words: Any, value: Any) -> Any:
    """In compiled code: writes a NamedTuple into an array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.pack_value(builder, value, args[1], _start(context, builder, words, args[0], value))
        return context.get_dummy_value()

    return numba.void(words, value), build


def loader_of(seen: Any) -> Any:
    """Returns a function with which compiled code reads back a NamedTuple that `store` wrote."""
    type_ = calls.signature_for(seen).args[0]

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = _start(context, builder, signature.args[0], args[0], type_)
        return context.unpack_value(builder, type_, start)

    return intrinsic(lambda context, words: (type_(words), build))


def _start(context: Any, builder: Any, array_type: Any, array: Any, item_type: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, context.get_data_type(item_type).as_pointer())
