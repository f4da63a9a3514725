"""Two changes to a user's function before numba gives it types."""

from collections.abc import Iterator
from typing import Any

import numba
from numba.core import ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def _widened(context: Any, value: Any) -> Any:
    """numba's `int` leaves a small integer as small as it was."""
    return numba.int64(numba.int64), lambda context, builder, signature, args: args[0]


@intrinsic  # type: ignore[untyped-decorator]
def require_set(context: Any, is_set: Any) -> Any:
    """Only marks the place, where the test is written in later."""
    return numba.boolean(numba.boolean), lambda context, builder, signature, args: args[0]


@register_pass(mutates_CFG=False, analysis_only=False)
class Prepare(FunctionPass):  # type: ignore[misc]
    """Widens what `int` returns, and keeps a flag for each variable that may not have been set."""

    _name = "pokerlab_prepare"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        code._definitions = ir_utils.build_definitions(code.blocks)
        entry = code.blocks[min(code.blocks)]
        flags = {
            name: entry.scope.redefine("$is_set", entry.loc) for name in _perhaps_unset(code.blocks)
        }
        for block in code.blocks.values():
            block.body = [new for each in block.body for new in _prepared(each, code, block, flags)]
        entry.body[:0] = [_set(flag, False) for flag in flags.values()]
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _prepared(step: Any, code: Any, block: Any, flags: dict[str, Any]) -> Iterator[Any]:
    def call(function: Any, argument: Any, target: Any = None) -> Iterator[Any]:
        name, result = (block.scope.redefine("$check", step.loc) for _ in range(2))
        yield ir.Assign(ir.Global(function.__name__, function, step.loc), name, step.loc)
        yield ir.Assign(ir.Expr.call(name, [argument], (), step.loc), target or result, step.loc)

    for name in _read_by(step) & flags.keys():
        yield from call(require_set, flags[name])
    if not isinstance(step, ir.Assign):
        yield step
        return
    is_call = isinstance(step.value, ir.Expr) and step.value.op == "call"
    callee = is_call and ir_utils.guard(ir_utils.get_definition, code, step.value.func)
    if isinstance(callee, ir.Global) and callee.value is int:
        narrow = block.scope.redefine("$int", step.loc)
        yield ir.Assign(step.value, narrow, step.loc)
        yield from call(_widened, narrow, step.target)
    else:
        yield step
    if step.target.unversioned_name in flags:
        yield _set(flags[step.target.unversioned_name], True)


def _set(flag: Any, value: bool) -> Any:
    return ir.Assign(ir.Const(value, flag.loc, use_literal_type=False), flag, flag.loc)


def _read_by(step: Any) -> set[str]:
    source = step.value if isinstance(step, ir.Assign) else step
    read = [source] if isinstance(source, ir.Var) else getattr(source, "list_vars", list)()
    return {each.unversioned_name for each in read if not each.is_temp}


def _perhaps_unset(blocks: Any) -> set[str]:
    """The variables that some path from the start reads before it sets them."""
    needed: dict[int, set[str]] = {label: set() for label in blocks}
    has_changed = True
    while has_changed:
        has_changed = False
        for label, block in blocks.items():
            names = set[str]().union(*(needed[each] for each in block.terminator.get_targets()))
            for step in reversed(block.body):
                if isinstance(step, ir.Assign):
                    names.discard(step.target.unversioned_name)
                names |= _read_by(step)
            has_changed, needed[label] = has_changed or names != needed[label], names
    return needed[min(blocks)]
