"""Which of a function's values would be numpy's own numbers if Python ran it.

numba does not tell them from Python's, but they add up differently: two of numpy's bools make at
most True, and its small integers wrap around.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numba.core import ir, types

from pokerlab.abm.compiling.tuple_views import TupleView

_PYTHONS_OWN = (int, float, bool, len, round, range)  # what they return, whatever they are given


class Origin(NamedTuple):
    is_numpys: bool = False  # perhaps
    small_types: frozenset[str] = frozenset()  # such as uint8: what it may be of those

    def __or__(self, other: "Origin") -> "Origin":
        return Origin(self.is_numpys or other.is_numpys, self.small_types | other.small_types)


def origins(blocks: Any, typemap: Any, has_plain_arguments: bool) -> dict[str, Origin]:
    """By each variable's name. Where it cannot tell, it says numpy's."""
    found: dict[str, Origin] = defaultdict(Origin)
    assignments = [each for block in blocks.values() for each in block.find_insts(ir.Assign)]
    has_changed = True
    while has_changed:
        has_changed = False
        for assignment in assignments:
            name = assignment.target.name
            origin = _origin(assignment.value, typemap[name], found, typemap, has_plain_arguments)
            has_changed |= found[name] | origin != found[name]
            found[name] |= origin
    return found


def function_of(type_: Any) -> Any:
    """The Python function that a value of this type is, if it is one."""
    return type_.typing_key if isinstance(type_, types.Function) else None


def _origin(
    value: Any, type_: Any, found: dict[str, Origin], typemap: Any, has_plain_arguments: bool
) -> Origin:
    item = type_.dtype if isinstance(type_, types.Array | types.UniTuple) else type_
    is_small = isinstance(item, types.Integer | types.Float) and item.bitwidth < 64
    is_small |= item == types.uint64
    origin = Origin(isinstance(type_, types.Array) or is_small, frozenset([str(item)] * is_small))
    if isinstance(value, ir.Var):
        return origin | found[value.name]
    if isinstance(value, ir.Arg):
        is_plain = has_plain_arguments or isinstance(
            type_, types.BaseNamedTuple | types.Record | TupleView
        )
        return origin | Origin(not is_plain)
    if not isinstance(value, ir.Expr):
        items = value.value if isinstance(value.value, tuple) else [value.value]
        return origin | Origin(any(isinstance(each, np.generic) for each in items))

    sources = value.list_vars()
    if value.op in ("getitem", "static_getitem"):
        sources = [value.value]
    elif value.op == "getattr" and isinstance(typemap[value.value.name], types.BaseNamedTuple):
        return Origin()
    elif value.op == "getattr" and isinstance(typemap[value.value.name], types.Module):
        member = getattr(typemap[value.value.name].pymod, value.attr, None)
        return origin | Origin(isinstance(member, np.generic))
    elif value.op == "call":
        function = function_of(callee := typemap[value.func.name])
        home = getattr(function, "__module__", None) or ""
        if function in _PYTHONS_OWN or home.startswith(("math", "pokerlab.")):
            return Origin()
        origin |= Origin(home != "builtins" and not isinstance(callee, types.BoundFunction))
    for source in sources:
        origin |= found[source.name]
    is_new_number = value.op in ("binop", "inplace_binop") and not isinstance(type_, types.Integer)
    return Origin(origin.is_numpys) if is_new_number and not is_small else origin
