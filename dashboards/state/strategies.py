"""Two strategies of World's Simplest Poker as a form, and all that the theory says of them."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.kinds.kind import Kind, as_table, kind_of
from pokerlab.abm.simplest import Simplest, Theory
from pokerlab.abm.simplest.theory.equilibria import Equilibrium
from pokerlab.abm.simplest.theory.exact import PayoffTable
from pokerlab.abm.simplest.theory.responses import BestCutoff, BestResponse
from pokerlab.abm.simplest.theory.strategies import Vector, vector_of
from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.fields import field_control, parameter_controls, summary_of
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.match_form import MOST_CARDS_SHOWN, fitted_to_deck

MAX_SET_CARDS = 4
SEATS = ("A", "B")


class Pair(NamedTuple):
    game: Simplest
    kinds: list[Kind]
    strategies: list[Vector]


class PairDraft(Draft[Pair]):
    def __init__(self, library: Library) -> None:
        specs = library.agents(Simplest)
        self._agents = {name: spec for name, spec in specs.items() if _has_probabilities(spec)}
        super().__init__({"agents": {"A": {"use": "cutoff"}, "B": {"use": "set"}}})

    def completed(self, given: Values) -> Values:
        values = super().completed(given)
        if not isinstance(agents := values["agents"], dict) or set(agents) - set(SEATS):
            raise InputError("The two strategies are agents.A and agents.B.")
        for seat, default in super().completed({})["agents"].items():
            agents[seat] = default | as_table(agents.get(seat, {}))
        return values

    def check(self, values: Values) -> Pair:
        game = Simplest(**{name: each for name, each in values.items() if name != "agents"})
        if game.cards > MOST_CARDS_SHOWN:
            raise InputError(
                f"cards = {game.cards}: the page draws at most {MOST_CARDS_SHOWN}. "
                "`pokerlab solve simplest` takes larger decks."
            )
        kinds = [kind_of(seat, game, values["agents"]) for seat in SEATS]
        if any(kind.traits for kind in kinds):
            raise InputError("The exact theory takes numbers. Try a distribution in a tournament.")
        return Pair(game, kinds, [vector_of(kind.numbers, game) for kind in kinds])

    def make_controls(self) -> Iterator[Control]:
        game = self.checked.game
        for name in Simplest.model_fields:
            control = field_control(game, name)
            yield replace(control, write=self._set_deck) if name == "cards" else control
        for seat, kind in zip(SEATS, self.checked.kinds, strict=True):
            spec, choose = self.values["agents"][seat]["use"], partial(self._choose, seat)
            yield Control(f"player {seat}", f"Player {seat}", spec, choose, "", self._agents)
            for control in parameter_controls(
                kind, f"agents.{seat}", partial(_set_parameter, seat)
            ):
                yield replace(
                    control, label=f"{seat}'s {control.label.lower()}", hint=summary_of(kind)
                )

    def _set_deck(self, values: Values, cards: object) -> None:
        values["cards"] = cards
        for seat, kind in zip(SEATS, self.checked.kinds, strict=True):
            values["agents"][seat] |= fitted_to_deck(kind, cards)

    def _choose(self, seat: str, values: Values, spec: str) -> None:
        """Gives a seat another agent.

        `bluff` and `set` take over the present strategy, since their defaults are for three cards.
        """
        strategy = self.checked.strategies[SEATS.index(seat)]
        carried: Values = {
            "bluff": {"probabilities": list(strategy)},
            "set": {"cards": [card for card, chance in enumerate(strategy, 1) if chance > 0.5]},
        }
        values["agents"][seat] = {"use": spec, **carried.get(spec, {})}


class Analysis(NamedTuple):
    """Holds what the exact theory says of two strategies. Payoffs are per hand."""

    pair: Pair
    payoff: Fraction  # A's
    answers: list[BestResponse]  # to A, and to B
    best_against: list[BestCutoff]  # likewise
    equilibrium: Equilibrium
    cutoffs: NDArray[np.float64]  # [i, j]: what cutoff i + 1 earns against j + 1
    best_cutoffs: list[int]  # against each cutoff
    sets: PayoffTable | None  # for a small deck
    cycle: tuple[BestResponse, ...]  # that best responses to B fall into


def analyse(pair: Pair) -> Analysis:
    game, (first, second) = pair.game, pair.strategies
    theory = Theory(**dict(game))
    answers = [theory.best_response(each) for each in pair.strategies]
    sets = theory.set_table() if game.cards <= MAX_SET_CARDS else None
    payoff, equilibrium = theory.payoff(first, second), theory.equilibrium()
    best, cycle = [theory.best_cutoff(each) for each in pair.strategies], theory.cycle(second)
    return Analysis(pair, payoff, answers, best, equilibrium, *_cutoffs(game), sets, cycle)


@lru_cache(maxsize=4)
def _cutoffs(game: Simplest) -> tuple[NDArray[np.float64], list[int]]:
    theory = Theory(**dict(game))
    best = [theory.best_cutoff(f"cutoff:{card}").cutoff for card in range(1, game.cards + 1)]
    return np.array(theory.cutoff_table().payoffs, float), best


def _set_parameter(seat: str, name: str, values: Values, value: object) -> None:
    put("agents", seat, name)(values, value)


def _has_probabilities(spec: str) -> bool:
    try:
        return kind_of(spec, Simplest()).numbers is not None
    except PokerlabError:
        return False
