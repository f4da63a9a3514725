"""The objects behind the players who remember."""

from typing import TYPE_CHECKING, Any

from pokerlab.abm.engine.inspection import describe_failure
from pokerlab.abm.engine.stream import derive
from pokerlab.abm.errors import AgentError
from pokerlab.abm.kinds.kind import Kind

if TYPE_CHECKING:
    from pokerlab.abm.player import Player

_BIRTHS = -1  # The part of a seed that players are made from. Rounds and matches take 0 and up.


class Minds:
    """One `Player` for each player and each kind with a memory that it plays as."""

    def __init__(self, seed: int, model: Any = None) -> None:
        self._seed, self._model = seed, model
        self._players: dict[tuple[int, str], Player] = {}

    def of(self, player: int, kind: Kind, in_model: bool = False) -> "Player":
        """Made when first asked for. Unless `in_model`, it is a stand-in."""
        if (player, kind.label) not in self._players:
            seed = derive(derive(self._seed, _BIRTHS), player)
            try:
                made = kind.agent._create(self.model, kind, seed, None if in_model else player + 1)
            except Exception as error:
                failure = describe_failure(error, kind.agent.__init__)
                raise AgentError(f"{kind.label} could not be made. {failure}") from error
            if not hasattr(made, "model"):
                raise AgentError(f"{kind.label}: its __init__ must call super().__init__(model).")
            self._players[player, kind.label] = made
        return self._players[player, kind.label]

    @property
    def model(self) -> Any:
        """A duel has no tournament, so its players get an empty model."""
        if self._model is None:
            import mesa

            self._model = mesa.Model(rng=self._seed % 2**63)
        return self._model
