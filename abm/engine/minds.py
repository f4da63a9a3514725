"""The objects behind the players who remember."""

from typing import TYPE_CHECKING, Any, cast

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.game import Game
from pokerlab.abm.values.errors import AgentError

if TYPE_CHECKING:
    import mesa

    from pokerlab.abm.rules.player import Player

_BIRTHS = -1  # The part of a seed that players are made from. Rounds and matches take 0 and up.


def new_player(
    cls: Any, model: "mesa.Model", kind: Kind, seed: int, stand_in_for: int | None = None
) -> "Player":
    """A stand-in plays a duel or a replay under a player's id, and stays out of the model."""
    player: Player = cls.__new__(cls)
    player.game, player.starting_kind, player._seed = (
        cast(Game, kind.game),
        kind.label,
        seed % 2**64,
    )
    if stand_in_for is not None:
        player._in_model, player.unique_id = False, stand_in_for
    player.kind, player.strategy = kind.label, player.act if kind.remembers else kind.strategy
    cls.__init__(player, model, **(kind.arguments if kind.remembers else {}))
    return player


class Minds:
    """One `Player` for each player and each kind with a memory that it plays as."""

    def __init__(self, seed: int, model: "mesa.Model | None" = None) -> None:
        self._seed, self._model = seed, model
        self._players: dict[tuple[int, str], Player] = {}

    def of(self, player: int, kind: Kind, in_model: bool = False) -> "Player":
        """Made when first asked for. Unless `in_model`, it is a stand-in."""
        if (player, kind.label) not in self._players:
            seed = derive(derive(self._seed, _BIRTHS), player)
            try:
                made = new_player(
                    kind.agent, self.model, kind, seed, None if in_model else player + 1
                )
            except Exception as error:
                failure = describe_failure(error, kind.agent.__init__)
                raise AgentError(f"{kind.label} could not be made. {failure}") from error
            if not hasattr(made, "model"):
                raise AgentError(f"{kind.label}: its __init__ must call super().__init__(model).")
            self._players[player, kind.label] = made
        return self._players[player, kind.label]

    @property
    def model(self) -> "mesa.Model":
        """A duel has no tournament, so its players get an empty model."""
        if self._model is None:
            import mesa

            self._model = mesa.Model(rng=self._seed % 2**63)
        return self._model
