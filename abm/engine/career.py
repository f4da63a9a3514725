"""One player who keeps its memory through match after match, against fresh opponents."""

from copy import deepcopy

from pokerlab.abm.engine.births import memory_of
from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.engine.opening import Pairing, open_series
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.kinds.trained import Trained

_PLAYER = 0


class Career:
    """Of a player of the line-up's kind `own`."""

    def __init__(self, referee: Referee, own: int, seed: int) -> None:
        self._referee, self._own, self._seed = referee, own, seed
        self._minds, self.matches = Minds(seed), 0

    def play(self, opponent: int) -> bool:
        """Plays its next match, against one of this kind, and says whether it won."""
        pairing, number = Pairing(self._own, opponent, self._seed), self.matches
        match = open_series(self._referee.lineup, pairing, range(number, number + 1))
        match["players"][0, 0] = _PLAYER
        self._referee.play(match, self._minds)
        self._minds.forget(int(match["players"][0, 1]))
        self.matches += 1
        return bool(match["winner"][0] == 0)

    def trained(self) -> Trained:
        """The player as it is now, frozen."""
        kind = self._referee.lineup.kinds[self._own]
        player, start = self._minds.of(_PLAYER, kind), kind.start
        return Trained(
            agent=type(player),
            name=f"trained_{kind.agent.__name__}",
            parameters=self._minds.kind_of(_PLAYER, kind).parameters,
            memory=deepcopy(memory_of(player)),
            matches=self.matches + (start.matches if start else 0),
        )
