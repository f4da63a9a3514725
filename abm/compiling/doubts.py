"""Finds the steps in a user's function that may mean something else compiled than in Python.

Such a function is not compiled at all. What depends on the values, such as a sum that overflows, is
tested as the code runs instead: see `arithmetic_checks`.
"""

import dis
import operator
from typing import Any

from numba.core import analysis, compiler, ir, ir_utils, types

_IDENTITY = (operator.is_, operator.is_not)


class NeedsPython(Exception):
    """The function cannot be compiled to do what Python does."""


def place_in_source(loc: Any) -> str:
    return f"{loc.filename}, line {loc.line}"


def function_of(type_: Any) -> Any:
    """Returns the Python function that a value of this numba type is, or None."""
    return type_.typing_key if isinstance(type_, types.Function) else None


def refuse_doubtful(code: Any, typemap: Any) -> None:
    """Raises `NeedsPython` at the first doubtful step of a function that numba has given types."""
    if any(step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code.func_id.code)):
        raise NeedsPython(f"{place_in_source(code.loc)}: it has a try or a with")
    _refuse_unset(code.func_id.func)
    definitions = ir_utils.build_definitions(code.blocks)
    for step in (step for block in code.blocks.values() for step in block.body):
        place = place_in_source(step.loc)
        if isinstance(step, ir.SetAttr) and not _is_in_place(step, definitions, typemap):
            if check_write := getattr(typemap[step.target.name], "check_write", None):
                check_write(step.attr, typemap[step.value.name], place)
        elif isinstance(step, ir.Assign) and (doubt := _doubt(step, typemap)):
            raise NeedsPython(f"{place}: {doubt}")


def _refuse_unset(function: Any) -> None:
    """Raises if a variable may be read before it is set, which compiled code would not notice."""
    # The function is read anew, because numba has by now dropped branches on such a variable.
    blocks = compiler.run_frontend(function, inline_closures=True).blocks
    uses = analysis.compute_use_defs(blocks)
    needed = {label: set(names) for label, names in uses.usemap.items()}
    for _ in blocks:  # No path to a reading needs to be longer than that.
        for label, block in blocks.items():
            for later in block.terminator.get_targets():
                needed[label] |= needed[later] - uses.defmap[label]
    for step in (step for block in blocks.values() for step in block.body):
        for variable in step.list_vars():
            if variable.name in needed[min(blocks)]:
                raise NeedsPython(
                    f"{place_in_source(step.loc)}: {variable.unversioned_name} is not set on every "
                    "path. Give it a first value"
                )


def _doubt(step: Any, typemap: Any) -> str | None:
    value, result = step.value, typemap[step.target.name]
    operation = getattr(value, "op", None)
    sources = [value] if isinstance(value, ir.Var) else value.list_vars() if operation else []
    given = [typemap[each.name] for each in sources]
    has_only_bools = bool(given) and all(isinstance(each, types.Boolean) for each in given)
    function = value.fn if operation in ("binop", "unary") else None

    if small := _small_number(result):
        return f"numpy computes with {small} in a way of its own. Use int64 or float64"
    if isinstance(result, types.Set):
        return "a compiled set has another order than Python's. Use a tuple"
    if function in _IDENTITY and not any(isinstance(each, types.NoneType) for each in given):
        return "compiled, `is` cannot tell two equal things apart. Write =="
    # numba does not tell numpy's bools from Python's, and two of numpy's add up to True.
    if has_only_bools and operation in (None, "cast", "binop", "inplace_binop", "unary"):
        is_turned = function is operator.invert
        if is_turned or not isinstance(result, types.Boolean | types.Optional):
            return "a bool is used as a number, which numpy's bools are not. Write int() round it"
    if operation == "call" and function_of(typemap[value.func.name]) is round:
        has_digits = len(value.args) + len(value.kws) > 1
        return "compiled, round() to digits may go the other way" if has_digits else None
    return None


def _small_number(type_: Any) -> str | None:
    """Returns the name of a type such as uint8 or float32, if this value is or holds one."""
    item = types.unliteral(getattr(type_, "dtype", type_))
    is_small = isinstance(item, types.Number) and item not in (types.int64, types.float64)
    return str(item) if is_small else None


def _is_in_place(step: Any, definitions: Any, typemap: Any) -> bool:
    """Whether it is the last step of `self.array += ...`, which stores the array where it was."""
    change, *others = definitions[step.value.name]
    if others or getattr(change, "op", None) != "inplace_binop":
        return False
    read, *others = definitions[change.lhs.name]
    is_same = not others and getattr(read, "op", None) == "getattr" and read.attr == step.attr
    return is_same and isinstance(typemap[change.lhs.name], types.Array)
