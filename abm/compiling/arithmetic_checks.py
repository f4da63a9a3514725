"""Compiles a user's function so that it does what Python would do, or else raises `Unsure`.

numba's arithmetic is the machine's: whole numbers wrap, a negative power is 0, and a logarithm of 0
is no error. Each such step gets a test here. Whoever catches `Unsure` asks Python instead.
"""

import math
import operator
from typing import Any

import numba
from llvmlite import ir as llvm
from numba.core import cgutils, compiler, lowering, typed_passes, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass

from pokerlab.abm.compiling.doubts import function_of, place_in_source, refuse_doubtful
from pokerlab.abm.compiling.stopping import Unsure, emit_stop_check

MAX_ITERATIONS = 2**27  # A call whose loops go round more often than this may never return.

_OVERFLOWS = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_TOO_LARGE = "a whole number is beyond 2**63"
_FLOAT = llvm.DoubleType()


class _CheckedLower(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        refuse_doubtful(self.func_ir, self.fndesc.typemap)
        self._loops = [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]
        self._iterations = cgutils.alloca_once(self.builder, llvm.IntType(64))

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is loop for loop in self._loops):
            self.loc, builder = block.terminator.loc, self.builder
            iterations = builder.add(builder.load(self._iterations), llvm.IntType(64)(1))
            builder.store(iterations, self._iterations)
            is_short = builder.icmp_signed("<", iterations, iterations.type(MAX_ITERATIONS))
            self._require(is_short, f"a loop goes round more than {MAX_ITERATIONS:,} times")
            emit_stop_check(self.context, builder)

    def lower_binop(self, type_: Any, expr: Any, op: Any) -> Any:
        plain = expr.immutable_fn if expr.op == "inplace_binop" else op
        given = [self.typeof(each.name) for each in (expr.lhs, expr.rhs)]
        if plain is operator.pow and all(map(_is_number, given)):
            return self._power(type_, expr.lhs, expr.rhs) or super().lower_binop(type_, expr, op)
        if all(map(_is_whole, given)):
            self._check_whole(plain, expr.lhs, expr.rhs)
        return super().lower_binop(type_, expr, op)

    def lower_call(self, type_: Any, expr: Any) -> Any:
        function = function_of(self.typeof(expr.func.name))
        given = [self.typeof(each.name) for each in expr.args]
        if not given or not all(map(_is_number, given)):
            return super().lower_call(type_, expr)
        if function is pow and len(given) == 2:
            return self._power(type_, *expr.args) or super().lower_call(type_, expr)
        if function in _TO_WHOLE and isinstance(given[0], types.Float):
            why = "a float is too large for a whole number, or is no number"
            self._require(self._is_between(self._float(expr.args[0]), -9.2e18, 9.2e18), why)
        result = super().lower_call(type_, expr)
        if getattr(function, "__module__", None) == "math" and isinstance(type_, types.Float):
            why = f"math.{function.__name__} has no finite answer"
            self._require(self._is_finite(self._cast(result, type_, numba.float64)), why)
        return result

    def _check_whole(self, op: Any, left: Any, right: Any) -> None:
        builder = self.builder
        one, other = (self._cast_var(each, numba.int64) for each in (left, right))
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
        """Returns a float's power as Python works it out.

        For ints it only checks, and gives None.
        """
        builder, numbers = self.builder, [self._float(base), self._float(exponent)]
        result = builder.call(builder.module.declare_intrinsic("llvm.pow", [_FLOAT]), numbers)
        if not all(_is_whole(self.typeof(each.name)) for each in (base, exponent)):
            self._require(self._is_finite(result), "a power has no finite answer")
            return self._cast(result, numba.float64, type_)
        why = (
            "a whole number to a negative power is a fraction. Write the base as a float, like 2.0"
        )
        self._require(builder.fcmp_ordered(">=", numbers[1], _FLOAT(0)), why)
        self._require(self._is_between(result, -9.2e18, 9.2e18), _TOO_LARGE)
        return None

    def _require(self, condition: Any, otherwise: str) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.return_exception(Unsure, (f"{place_in_source(self.loc)}: {otherwise}",))

    def _is_between(self, number: Any, low: float, high: float) -> Any:
        above = self.builder.fcmp_ordered(">", number, _FLOAT(float(low)))
        return self.builder.and_(above, self.builder.fcmp_ordered("<", number, _FLOAT(float(high))))

    def _is_finite(self, number: Any) -> Any:
        return self._is_between(number, -math.inf, math.inf)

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
    """numba's own pipeline, with the checks of this module added to the code."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (_CheckedLowering if each is typed_passes.NativeLowering else each, about)
            for each, about in passes.passes
        ]
        passes.finalize()
        return [passes]
