"""A loop of matches or of tables that is compiled when it is first needed."""

import hashlib
from collections.abc import Callable, Hashable
from typing import Any

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import (
    ONE_AT_A_TIME,
    NotCompiled,
    compile_function,
    is_on_disk,
)
from pokerlab.abm.engine.compiled.deciders import Code
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import SeenHand


class LazyLoop:
    """Holds a loop's source and its machine code. All the line-ups that it can serve share one.

    Args:
        title: What sets it apart from the game's other loops, for the name of its file.
        hand: The game's function that it calls to play a hand.
        inline: The deciders that are built into it, if it is tailored.
        constants: The values that are built into it, if it is tailored.
    """

    def __init__(
        self,
        loop: Callable[..., int],
        signature: Any,
        title: str,
        game: type[Game],
        hand: Callable[..., Any],
        inline: tuple[Code, ...],
        constants: Hashable,
    ) -> None:
        self.hands = 0  # played by those line-ups in this process, in any loop
        # Deciders bring the game's `is_legal` with them, which a user's subclass may have changed.
        inlined_code = (*(code.function for code in inline), game) if inline else ()
        self._game, self.sources = game, (hand, *inlined_code)
        self._loop, self._signature = loop, signature
        self._compiled: Callable[..., int] | NotCompiled | None = None
        self._name = "_".join([game.name(), title, *(code.name for code in inline)])
        if inline:  # A file's name can be only so long.
            digest = hashlib.sha256(repr((self._name, constants)).encode()).hexdigest()
            self._name = self._name[:60] + digest[:12]

    @property
    def is_ready(self) -> bool:
        """Whether its machine code is already in this process or on disk."""
        if self._compiled is None:
            return is_on_disk(self._loop, self._name, self.sources)
        return not isinstance(self._compiled, NotCompiled)

    def compile(self) -> Callable[..., int] | NotCompiled:
        if self._compiled is None:
            with ONE_AT_A_TIME:
                for seen in (self._game.spot, SeenHand):
                    calls.signature_for(seen)  # Shares their properties with compiled code.
                self._compiled = self._compiled or compile_function(
                    self._loop, self._signature, self._name, self.sources
                )
        return self._compiled
