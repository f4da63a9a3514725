"""Compiles a function that is only ever inlined, and so needs no machine code of its own.

numba would optimise it and make its machine code, and do that again in each caller. The rules call
each other many levels deep, so that took a quarter of the time to compile a match loop.
"""

from typing import Any

from numba import _dynfunc
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    """Holds LLVM's instructions until a caller's library links them in, and finishes them."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class OnlyInlined(Compiler):  # type: ignore[misc]
    """As numba's `pipeline_class`, this compiles a function no further than callers need."""

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = _Unfinished(state.targetctx.codegen(), function.__qualname__)
        state.flags.no_compile = True
        result = super().compile_extra(function)
        # numba knows a compiled function by its entry point. Nobody will enter this one.
        entry = _dynfunc.make_function(_dynfunc, "", "", 0, result.environment, ())
        state.targetctx.insert_user_function(entry, result.fndesc, [result.library])
        return result._replace(entry_point=entry)
