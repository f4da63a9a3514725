"""Asks one kind what it would do in spots that no match has brought about."""

from collections.abc import Callable

from pokerlab.abm.compiling.by_game import playing
from pokerlab.abm.compiling.calls import Decider
from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.shared_state import survey_of
from pokerlab.abm.compiling.stopping import stoppably
from pokerlab.abm.compiling.stream import Stream, as_record
from pokerlab.abm.engine.compiled.blocks import Blocks
from pokerlab.abm.engine.compiled.deciders import compile_decider
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.user_code.answers import ask
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.engine.user_code.watchdog import watched
from pokerlab.abm.rules.hand import GameSpot


class Probe:
    """Asks a new player of the line-up's kind `own`, with typical traits, what it would do."""

    def __init__(self, referee: Referee, own: int) -> None:
        self._kind = kind = referee.lineup.kinds[own].example
        code = compile_decider(kind) if referee.runs_compiled[own] else NotCompiled("")
        self._blocks = None if isinstance(code, NotCompiled) else Blocks(kind, code, 0)

    @property
    def is_compiled(self) -> bool:
        return self._blocks is not None

    def reads(self, field: str) -> bool:
        """Whether a user's code looks at an attribute of this name."""
        return field in survey_of(self._kind.function, {}).attributes

    def question(
        self,
        compiled: Callable[[int, Stream], object],
        interpreted: Callable[[Decider, Stream], object],
        seed: int,
    ) -> None:
        """Calls `compiled` with the player's block, or else `interpreted` with its Python code.

        Python takes over where compiled code fails. If it fails too, its error names the line.
        """
        checkpoint()
        kind, rng = self._kind, Stream(seed)
        if self._blocks:
            block, stream = self._blocks.shared.copy(), as_record(rng)
            if stoppably(lambda: _succeeds(compiled, block.ctypes.data, stream), checkpoint):
                return
        act = PlayerStates(seed).of(0, kind).act if kind.remembers else kind.strategy
        with playing(kind.game), watched() as watch:

            def answer(spot: GameSpot, rng: Stream, block: None) -> int:
                watch.turn = [kind.label]
                return ask(kind, act, spot, rng)

            interpreted((answer, None), rng)


def _succeeds(call: Callable[..., object], *arguments: object) -> bool:
    try:
        call(*arguments)
    except Exception:
        return False
    return True
