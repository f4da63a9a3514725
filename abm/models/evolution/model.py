"""The evolving population as a Mesa model."""

from collections import Counter
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.models import imitation
from pokerlab.abm.models.evolution import paths
from pokerlab.abm.models.evolution.history import History, Switches
from pokerlab.abm.models.evolution.member import Member
from pokerlab.abm.models.evolution.play import play_pairs
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.evolution.spaces import MAX_LISTED, BettingRows
from pokerlab.abm.models.seeded import SeededModel
from pokerlab.abm.rules.player import Player
from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.simplest.theory.equilibria import equilibrium
from pokerlab.abm.simplest.theory.payoffs import Prospects, prospects_of_counts
from pokerlab.abm.simplest.theory.responses import best_response
from pokerlab.abm.simplest.theory.strategies import vector_of
from pokerlab.abm.values.arrays import Bools, Floats, Ints, Objects
from pokerlab.abm.values.errors import InputError


class Evolution(SeededModel):
    """A population that plays World's Simplest Poker in pairs, and revises its strategies.

    Args:
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: The keys of `EvolutionSetup`, such as `cards`, `space`, `rule` and `population`.
            And `agent_reporters`, `agenttype_reporters` and `tables`, as for Mesa's collector.

    Example:
        >>> model = Evolution(players=20, steps=5, population="cutoff:2", revision=0, rng=1)
        >>> model.run_model()
        >>> model.betting.tolist()
        [0.0, 1.0, 1.0]
    """

    setup: EvolutionSetup
    game: Simplest

    _player_types = (Member, Player)
    _no_newcomers = (
        "The population keeps its size. Give a member another strategy, with member.kind = "
        '"cutoff:2". An agent that does not play should subclass mesa.Agent.'
    )

    def __init__(self, *, reporters: object = None, rng: object = None, **kwargs: Any) -> None:
        super().__init__(rng, kwargs)
        self.setup = setup = EvolutionSetup(**kwargs)
        self.game = setup.game
        self._space, rows, counts = setup.start()
        # The strategies that have a column. The table "shares" has all the others too.
        self.kinds = self._space.listed() or list(dict.fromkeys(self._names(rows)))[:MAX_LISTED]

        columns: dict[str, object] = {"step": "steps_played"} | {name: name for name in _COLUMNS}
        columns |= {f"{kind}_share": partial(Evolution._share, kind=kind) for kind in self.kinds}
        cards = range(1, setup.cards + 1) if setup.cards <= MAX_LISTED else ()
        columns |= {f"bet_{card}": partial(Evolution._bet, card=card) for card in cards}

        drawn = self._space.draw(setup.players - sum(counts), self.rng)
        self._rows = np.concatenate([rows.repeat(counts, axis=0), drawn])
        self._kinds = np.concatenate([self._names(rows).repeat(counts), self._names(drawn)])
        self._start, self._earnings = self._rows, np.zeros(setup.players)
        self._equilibria = np.array(equilibrium(self.game).ends, np.float64)
        self._admit(setup.players)
        for _ in range(setup.players):
            Member(self)

        self._history = history = History(setup.rule)
        self._record_step(self._rows, self._kinds, np.zeros(setup.players, bool))
        tables = {
            "shares": history.share_table,
            "betting": history.betting_table,
            "switches": history.switch_table,
            "players": self._player_table,
        }
        self._start_collecting(columns, reporters, tables)

    def step(self) -> None:
        """The players pair off and play, and then some revise. A finished run stays as it is."""
        if not self.running:
            return
        checkpoint()
        self._notice_removals()
        setup, space = self.setup, self._space
        self._earnings = play_pairs(self._rows / space.certain, self.game, setup.hands, self.rng)
        revises, mutates = imitation.revising(
            setup.players, setup.revision, setup.mutation, self.rng
        )

        # Copies, so that all revise from the same snapshot.
        rows, kinds = self._rows.copy(), self._kinds.copy()
        if setup.rule == "best_response":
            best = space.best(self._prospects)
            rows[revises], kinds[revises] = best, space.name(best)
        else:
            copiers, copied = self._imitations(np.flatnonzero(revises))
            rows[copiers], kinds[copiers] = self._rows[copied], self._kinds[copied]
        rows[mutates] = space.draw(int(mutates.sum()), self.rng)
        kinds[mutates] = self._names(rows[mutates])

        self._record_step(rows, kinds, mutates)
        self.running = not self._is_over
        self.datacollector.collect(self)

    @property
    def steps_played(self) -> int:
        return len(self._history.switches) - 1

    @property
    def betting(self) -> Floats:
        """The population's mean probability of betting on each card."""
        return self._history.means[-1].copy()

    @property
    def bet_rate(self) -> float:
        """The mean probability of betting, over all the players and cards."""
        return float(self.betting.mean())

    @property
    def exploitability(self) -> float:
        """What a best response would earn per hand against the population."""
        return float(best_response(self._prospects).value)

    @property
    def distance(self) -> float:
        """The root mean square distance, over the cards, from `betting` to an equilibrium.

        It is measured to the nearest one.
        """
        one, other = self._equilibria
        offset, along = self.betting - one, other - one
        if along.any():
            offset -= along * np.clip(offset @ along / (along @ along), 0, 1)
        return float(np.sqrt(np.mean(offset**2)))

    @property
    def switches(self) -> int:
        """How many players revised to another strategy in the last step."""
        return len(self._history.switches[-1].players)

    @property
    def strategies(self) -> int:
        """How many different strategies are held."""
        return len(self._history.counts[-1])

    @property
    def commonest(self) -> str:
        """The strategy that most players hold."""
        return self._history.counts[-1].most_common(1)[0][0]

    def share(self, strategy: object) -> float:
        """Returns the share of the players who hold `strategy`, however it is written."""
        times = [each * self._space.certain for each in vector_of(strategy, self.game)]
        return float((self._rows == np.array(times, object)).all(axis=1).mean())

    @cached_property
    def replicator_path(self) -> Floats:
        """`betting` at steps 0 to `steps` under the replicator equation, from this run's start."""
        return paths.replicator(self._start, self._space, self.setup)

    @cached_property
    def fictitious_play_path(self) -> Floats:
        """The average play at steps 0 to `steps` under fictitious play, from this run's start."""
        return paths.fictitious_play(self._start, self._space, self.setup)

    def _imitations(self, revisers: Ints) -> tuple[Ints, Ints]:
        """Returns those of the revisers who copy another player, and the players they copy."""
        others = imitation.anyone_else(revisers, self.setup.players, self.rng)
        leads = self._earnings[others] - self._earnings[revisers]
        copies = imitation.copies(leads, self.setup.selection, self.rng)
        return revisers[copies], others[copies]

    def _record_step(self, rows: BettingRows, kinds: Objects, mutated: Bools) -> None:
        """Makes these the players' strategies, and adds the step to the history."""
        changed = np.flatnonzero(kinds != self._kinds)
        switches = Switches(changed + 1, self._kinds[changed], kinds[changed], mutated[changed])
        self._rows, self._kinds = rows, kinds
        self._total = rows.sum(axis=0)
        vars(self).pop("_prospects", None)
        self._history.counts.append(Counter(kinds.tolist()))
        self._history.means.append(self._total / (len(rows) * self._space.certain))
        self._history.switches.append(switches)

    @cached_property
    def _prospects(self) -> Prospects:
        return prospects_of_counts(self._total, len(self._rows) * self._space.certain, self.game)

    @property
    def _is_over(self) -> bool:
        return self.steps_played >= self.setup.steps

    def _assign(self, player: Member, agent: object) -> None:
        """Gives a member the strategy that a user chose, and logs it under the latest step."""
        self._refuse_if_over()
        row, number, history = self._row_of(agent), player.unique_id - 1, self._history
        old, new = player.kind, self._space.name(row)
        if new == old:
            return
        if new not in self.kinds and len(self.kinds) < MAX_LISTED:
            players = self.setup.players
            self._add_share(new, Evolution._share, lambda step: history.counts[step][new] / players)
        self._total = self._total + row - self._rows[number]
        self._rows[number], self._kinds[number] = row, new
        history.amend(
            player.unique_id, old, new, self._total / (len(self._rows) * self._space.certain)
        )
        for name in ("_prospects", "replicator_path", "fictitious_play_path"):
            vars(self).pop(name, None)

    def _row_of(self, strategy: object) -> BettingRows:
        space = self._space
        times = [each * space.certain for each in vector_of(strategy, self.game)]
        row = np.array(list(map(int, times)), np.int64)
        if row.tolist() != times:
            raise InputError(
                f"{strategy}: this run's probabilities are multiples of 1/{space.certain}. For "
                "finer ones, name the strategy in population, with a share of 0 if need be."
            )
        self.setup.refuse_outside(space, row, str(strategy))
        return row

    def _remove_player(self, player: Member) -> Member:
        if self.running:
            raise InputError(
                "The population keeps its size, so a member cannot be removed. Give it another "
                'strategy, with member.kind = "cutoff:2".'
            )
        self._has_lost_players = True
        return player

    def _progress(self) -> str:
        return f"step {self.steps_played:,} of {self.setup.steps:,}, {self.setup.players:,} players"

    def _facts(self) -> dict[str, object]:
        setup = self.setup
        facts: dict[str, object] = {"cards": setup.cards, "space": setup.space, "rule": setup.rule}
        for kind, count in self._history.counts[-1].most_common(_KINDS_SHOWN):
            facts[f"{kind} players"] = f"{count:,}"
        facts["strategies held"] = f"{self.strategies:,}"
        return facts | {"exploitability": f"{self.exploitability:.4g} a hand"}

    def _names(self, rows: BettingRows) -> Objects:
        return np.array([self._space.name(row) for row in rows], object)

    def _share(self, kind: str) -> float:
        return self._history.counts[-1][kind] / self.setup.players

    def _bet(self, card: int) -> float:
        return float(self._history.means[-1][card - 1])

    def _player_table(self) -> pd.DataFrame:
        players = np.arange(1, self.setup.players + 1)
        return pd.DataFrame({"player": players, "kind": self._kinds, "earnings": self._earnings})


_KINDS_SHOWN = 8
_COLUMNS = (
    *("seed", "exploitability", "distance", "bet_rate"),
    *("switches", "strategies", "commonest"),
)
