"""A tuple whose length compiled code learns only when it runs, such as a hand's actions.

It can do only what a tuple does in the same way: anything else fails to compile. A negative length
stands for None.
"""

import operator
from typing import Any

import numba
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import intrinsic, make_attribute_wrapper, models, overload, register_model

from pokerlab.abm.compiling.jit import INLINE, share_method


class TupleView(types.IterableType):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"tuple[{dtype}, ...]")

    @property
    def iterator_type(self) -> Any:
        return _Items(self)


class _Items(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, view: TupleView) -> None:
        self.view = view
        super().__init__(f"iter({view})", view.dtype)


@register_model(TupleView)
class _ViewModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, view: TupleView) -> None:
        members = [("items", types.CPointer(view.dtype)), ("length", numba.int64)]
        super().__init__(manager, view, members)


@register_model(_Items)
class _ItemsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, items: _Items) -> None:
        members = [("view", items.view), ("next", types.EphemeralPointer(numba.int64))]
        super().__init__(manager, items, members)


make_attribute_wrapper(TupleView, "items", "_items")
make_attribute_wrapper(TupleView, "length", "_length")


def emit_view(context: Any, builder: Any, type_: TupleView, items: Any, length: Any) -> Any:
    view = context.make_helper(builder, type_)
    view.items, view.length = builder.bitcast(items, view.items.type), length
    return view._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def view_of(context: Any, array: Any, length: Any) -> Any:
    """In compiled code: the first items of an array, as a tuple."""
    type_ = TupleView(array.dtype)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = context.make_array(array)(context, builder, args[0]).data
        return emit_view(context, builder, type_, items, args[1])

    return type_(array, numba.int64), build


def _length(view: Any) -> Any:
    if view._length < 0:
        raise TypeError("it is None")
    return view._length


def _item(view: Any, index: Any) -> Any:
    place = index + len(view) if index < 0 else index
    if not 0 <= place < len(view):
        raise IndexError("tuple index out of range")
    return view._items[place]


def _count(view: Any, value: Any) -> int:
    count = 0
    for item in view:
        count += item == value
    return count


def _sum(view: Any) -> Any:
    total = 0
    for item in view:
        total += item
    return total


def _share(function: Any, implementation: Any, *others: Any) -> None:
    def choose(view: Any, *args: Any) -> Any:
        fits = isinstance(view, TupleView) and all(map(isinstance, args, others))
        return implementation if fits else None

    overload(function, strict=False, jit_options=INLINE)(choose)


_share(len, _length)
_share(sum, _sum)
_share(operator.getitem, _item, types.Integer)
_share(operator.contains, lambda view, value: view.count(value) > 0, types.Number | types.Boolean)
_share(operator.truth, lambda view: view._length > 0)
_share(operator.not_, lambda view: view._length <= 0)
share_method(TupleView, "count", _count)


@lower_builtin(operator.is_, TupleView, types.none)  # type: ignore[untyped-decorator]
def _is_none(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length = context.make_helper(builder, signature.args[0], args[0]).length
    return builder.icmp_signed("<", length, length.type(0))


@lower_builtin(bool, TupleView)  # type: ignore[untyped-decorator]
def _has_items(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length = context.make_helper(builder, signature.args[0], args[0]).length
    return builder.icmp_signed(">", length, length.type(0))


@lower_builtin("getiter", TupleView)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with cgutils.if_unlikely(builder, _is_none(context, builder, signature, args)):
        context.call_conv.return_user_exc(builder, TypeError, ("it is None",))
    items = context.make_helper(builder, signature.return_type)
    items.view = args[0]
    items.next = cgutils.alloca_once_value(builder, context.get_constant(numba.int64, 0))
    return items._getvalue()


@lower_builtin("iternext", _Items)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    items = context.make_helper(builder, signature.args[0], args[0])
    view = context.make_helper(builder, signature.args[0].view, items.view)
    place = builder.load(items.next)
    result.set_valid(has_more := builder.icmp_signed("<", place, view.length))
    with builder.if_then(has_more):
        result.yield_(builder.load(builder.gep(view.items, [place])))
        builder.store(builder.add(place, place.type(1)), items.next)
