"""Compiles a user's function so that it does what Python would do, or else raises `Unsure`.

numba's arithmetic is the machine's: whole numbers wrap, a negative power is 0, and a logarithm of 0
is no error. Each such step gets a test here. Whoever catches `Unsure` asks Python instead.
"""

import dis
import math
import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir as llvm
from numba.core import (
    cgutils,
    compiler,
    ir,
    lowering,
    typed_passes,
    types,
    untyped_passes,
)
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass

from pokerlab.abm.compiling.numpy_numbers import function_of, origins
from pokerlab.abm.compiling.preparing import Prepare, require_set
from pokerlab.abm.compiling.stopping import Unsure, emit_look_up

MAX_TURNS = 2**27  # of a function's loops in one call. Beyond that it may never return.

_OVERFLOWS = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_TOO_LARGE = "a whole number is beyond 2**63"
_FLOAT = llvm.DoubleType()


class NeedsPython(Exception):
    """The function cannot be compiled to do what Python does."""


def place_in_source(loc: Any) -> str:
    return f"{loc.filename}, line {loc.line}"


class _CheckedLower(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        for step in dis.get_instructions(self.func_ir.func_id.code):
            if step.opname == "PUSH_EXC_INFO":  # It would catch `Unsure`, and miss other errors.
                raise NeedsPython(f"{place_in_source(self.func_ir.loc)}: it has a try or a with")
        is_marked = hasattr(self.func_ir.func_id.func, "pokerlab_mark")
        self._origins = origins(self.blocks, self.fndesc.typemap, has_plain_arguments=is_marked)
        self._loops = [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]
        self._turns = cgutils.alloca_once(self.builder, llvm.IntType(64))

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is loop for loop in self._loops):
            self.loc, builder = block.terminator.loc, self.builder
            turns = builder.add(builder.load(self._turns), llvm.IntType(64)(1))
            builder.store(turns, self._turns)
            is_short = builder.icmp_signed("<", turns, turns.type(MAX_TURNS))
            self._require(is_short, f"a loop goes round more than {MAX_TURNS:,} times")
            emit_look_up(self.context, builder)

    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.SetAttr) and hasattr(self.typeof(step.target.name), "check_write"):
            owner, value = self.typeof(step.target.name), self.typeof(step.value.name)
            owner.check_write(step.attr, value, place_in_source(step.loc))
        super().lower_inst(step)

    def lower_expr(self, type_: Any, expr: Any) -> Any:
        is_sign = expr.op == "unary" and expr.fn is not operator.not_
        if is_sign or expr.op == "arrayexpr":
            self._refuse_small_types(*expr.list_vars())
        if is_sign and self._is_bool(expr.value):
            raise NeedsPython(f"{place_in_source(self.loc)}: to turn a bool round, write `not`")
        return super().lower_expr(type_, expr)

    def lower_binop(self, type_: Any, expr: Any, op: Any) -> Any:
        plain = expr.immutable_fn if expr.op == "inplace_binop" else op
        operands = expr.lhs, expr.rhs
        given = [self.typeof(each.name) for each in operands]
        has_array = any(isinstance(each, types.Array) for each in given)
        is_exact = plain in (*_COMPARISONS, operator.contains)
        if "float32" in self._small_types(*operands) or (has_array and not is_exact):
            self._refuse_small_types(*operands)
        if plain in _COMPARISONS or not all(map(_is_number, given)):
            return super().lower_binop(type_, expr, op)
        if plain is operator.pow:
            result = self._power(type_, *operands) or super().lower_binop(type_, expr, op)
        else:
            self._check_whole(plain, *operands)
            result = super().lower_binop(type_, expr, op)
        if _is_whole(given[0]) and _is_whole(given[1]) and plain is not operator.truediv:
            numbers = [*map(self._float, operands), self._cast(result, type_, numba.float64)]
            for name in sorted(self._small_types(*operands)):
                low, high = np.iinfo(name).min, np.iinfo(name).max
                why = f"numpy's {name} wraps around here. Turn it into an int() first"
                for number in numbers:
                    self._require(self._is_between(number, low - 1, high + 1), why)
        return result

    def lower_call(self, type_: Any, expr: Any) -> Any:
        function = function_of(self.typeof(expr.func.name))
        if function is require_set:
            self._require(self.loadvar(expr.args[0].name), "a variable has not been set")
        if function in (sum, abs, divmod, pow):
            self._refuse_small_types(*expr.args)
        given = [self.typeof(each.name) for each in expr.args]
        if not given or not all(map(_is_number, given)):
            return super().lower_call(type_, expr)
        if function is pow and len(given) == 2:
            return self._power(type_, *expr.args) or super().lower_call(type_, expr)
        if function in _TO_WHOLE and isinstance(given[0], types.Float):
            self._check_rounding(*expr.args, *(each for _, each in expr.kws))
        result = super().lower_call(type_, expr)
        if getattr(function, "__module__", None) == "math" and isinstance(type_, types.Float):
            why = f"math.{function.__name__} has no finite answer"
            self._require(self._is_finite(self._cast(result, type_, numba.float64)), why)
        return result

    def _check_whole(self, op: Any, left: Any, right: Any) -> None:
        if not all(_is_whole(self.typeof(each.name)) for each in (left, right)):
            return
        builder = self.builder
        one, other = (self._cast_var(each, numba.int64) for each in (left, right))
        may_be_numpys = self._origins[left.name].is_numpys or self._origins[right.name].is_numpys
        if self._is_bool(left) and self._is_bool(right) and may_be_numpys:
            why = "these bools may be numpy's, which do not add up. Write int() round each"
            if op is operator.sub:
                raise NeedsPython(f"{place_in_source(self.loc)}: {why}")
            if op is operator.add:
                self._require(builder.icmp_signed("<", builder.add(one, other), one.type(2)), why)
        if op in _OVERFLOWS:
            outcome = getattr(builder, f"{_OVERFLOWS[op]}_with_overflow")(one, other)
            self._require(builder.not_(builder.extract_value(outcome, 1)), _TOO_LARGE)
        if op in (operator.lshift, operator.rshift):
            fits = builder.icmp_unsigned("<", other, other.type(64))
            self._require(fits, "a shift is not by 0 to 63 places")
        if op is operator.lshift:
            back = builder.ashr(builder.shl(one, other), other)
            self._require(builder.icmp_signed("==", back, one), _TOO_LARGE)

    def _power(self, type_: Any, base: Any, exponent: Any) -> Any:
        """Of floats, by the C library as in Python. Of ints it only checks, and is None."""
        builder, numbers = self.builder, [self._float(base), self._float(exponent)]
        result = self._c("pow", *numbers)
        if not all(_is_whole(self.typeof(each.name)) for each in (base, exponent)):
            self._require(self._is_finite(result), "a power has no finite answer")
            return self._cast(result, numba.float64, type_)
        why = (
            "a whole number to a negative power is a fraction. Write the base as a float, like 2.0"
        )
        self._require(builder.fcmp_ordered(">=", numbers[1], _FLOAT(0)), why)
        self._require(self._is_between(result, -9.2e18, 9.2e18), _TOO_LARGE)
        return None

    def _check_rounding(self, value: Any, digits: Any = None) -> None:
        builder, number = self.builder, self._float(value)
        if digits is None:
            why = "a float is too large for a whole number, or is no number"
            return self._require(self._is_between(number, -9.2e18, 9.2e18), why)
        # Python rounds the exact value, and numba a product that has been rounded itself.
        scaled = builder.fmul(number, self._c("pow", _FLOAT(10), self._float(digits)))
        is_clear = self._is_between(builder.fsub(scaled, self._c("rint", scaled)), -0.5, 0.5)
        return self._require(is_clear, "round() meets a number that is halfway between two")

    def _refuse_small_types(self, *variables: Any) -> None:
        if names := self._small_types(*variables):
            raise NeedsPython(
                f"{place_in_source(self.loc)}: numpy computes with {min(names)} in a way of its "
                "own. Use an array of int64 or float64"
            )

    def _require(self, condition: Any, otherwise: str) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.return_exception(Unsure, (f"{place_in_source(self.loc)}: {otherwise}",))

    def _small_types(self, *variables: Any) -> set[str]:
        return {name for each in variables for name in self._origins[each.name].small_types}

    def _is_bool(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Boolean)

    def _is_between(self, number: Any, low: float, high: float) -> Any:
        above = self.builder.fcmp_ordered(">", number, _FLOAT(float(low)))
        return self.builder.and_(above, self.builder.fcmp_ordered("<", number, _FLOAT(float(high))))

    def _is_finite(self, number: Any) -> Any:
        return self._is_between(number, -math.inf, math.inf)

    def _c(self, name: str, *numbers: Any) -> Any:
        shape = llvm.FunctionType(_FLOAT, [_FLOAT] * len(numbers))
        function = self.builder.module.declare_intrinsic(f"llvm.{name}", [_FLOAT], shape)
        return self.builder.call(function, numbers)

    def _float(self, variable: Any) -> Any:
        return self._cast_var(variable, numba.float64)

    def _cast(self, value: Any, old: Any, new: Any) -> Any:
        return self.context.cast(self.builder, value, old, new)


def _is_whole(type_: Any) -> bool:
    return isinstance(type_, types.Integer | types.Boolean)


def _is_number(type_: Any) -> bool:
    return isinstance(type_, types.Integer | types.Boolean | types.Float)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "pokerlab_lowering"
    lowering_class = _CheckedLower


class CheckedPipeline(compiler.CompilerBase):  # type: ignore[misc]
    """numba's own pipeline, with the tests written in."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(Prepare, untyped_passes.InlineClosureLikes)
        passes.passes = [
            (_CheckedLowering if each is typed_passes.NativeLowering else each, about)
            for each, about in passes.passes
        ]
        passes.finalize()
        return [passes]
