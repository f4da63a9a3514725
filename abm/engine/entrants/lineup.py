"""A set-up with its names looked up: the kinds who may play, the tilt rule and the terms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from pokerlab.abm.compiling.inspection import may_read
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.kinds.files import FILE_NAME
from pokerlab.abm.kinds.kind import Kind, kind_of, rule_of
from pokerlab.abm.rules.marks import mark_of
from pokerlab.abm.rules.match import Terms
from pokerlab.abm.rules.moods import OWN_KIND
from pokerlab.abm.rules.tilt import TwoMoods, heavy_losses, mood_names
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import key

MAX_KINDS = 1000
_NO_TRAITS = ("player", "starting_kind", "kind", "round_reached", "alive")  # the table's columns


class IdleTiltError(InputError):
    """Tilt is on, but it could change nobody in this line-up."""


_idle_tilts: ContextVar[list[IdleTiltError] | None] = ContextVar("idle_tilts", default=None)


@contextmanager
def idle_tilts() -> Iterator[list[IdleTiltError]]:
    """Collects in a list the errors of line-ups whose tilt can do nothing, and raises none.

    One point of a sweep may fairly have such a tilt, and a stored run has to play as it did.
    """
    token = _idle_tilts.set(found := list[IdleTiltError]())
    try:
        yield found
    finally:
        _idle_tilts.reset(token)


class Lineup:
    """The kinds who may play, with their tilt rule and the terms of their matches.

    `kinds` has each entrant once, and then any new kinds that players tilt into. `entrants` gives
    the place in `kinds` of each agent that was asked for.
    """

    def __init__(self, setup: MatchSetup, agents: Iterable[object]) -> None:
        self.setup, self.game = setup, setup.game
        self.kinds: list[Kind] = []
        self.entrants = [self._enter(spec) for spec in agents]
        for label in setup.agents:  # A mistake under a label that nobody uses is still a mistake.
            kind_of(label, self.game, setup.agents)

        self.has_own_rule = not isinstance(setup.tilt, bool)
        papers_rule = partial(heavy_losses, tilt_threshold=setup.tilt_threshold)
        self.rule = rule_of(setup.tilt if self.has_own_rule else papers_rule)
        mark = mark_of(self.rule.agent)
        assert mark
        self.moods, self.names_its_moods = mark.moods or mood_names(TwoMoods), bool(mark.moods)
        if setup.tilt_into and not setup.tilt:
            kind_of(setup.tilt_into, self.game, setup.agents)
        into = [setup.tilt_into or each if setup.tilt else None for each in mark.into[1:]]
        mood_kinds = [OWN_KIND if each is None else self._enter(each) for each in (None, *into)]
        self.tilt_kinds = sorted(set(mood_kinds) - {OWN_KIND})  # the kinds that players tilt into

        self.terms = self._terms(mood_kinds)
        self._refuse_clashing_traits()
        if setup.tilt is True:
            self._refuse_idle_tilt()

    def including(self, spec: object) -> tuple[Self, int]:
        """Returns a line-up that also has this agent, and its place there. Other places stay.

        This one stays as it is, because referees and the other runs of a sweep rely on it.
        """
        if isinstance(spec, str) and spec in self.labels:
            return self, self.labels.index(spec)
        wider = copy(self)
        wider.kinds = list(self.kinds)
        place = wider._enter(spec, is_late=True)
        if place < len(self.kinds):
            return self, place
        wider.terms = wider._terms(self.terms.mood_kinds)
        wider._refuse_clashing_traits()
        return wider, place

    @property
    def labels(self) -> list[str]:
        return [kind.label for kind in self.kinds]

    def kinds_of(self, own: int) -> set[int]:
        """Returns the kinds that a player who starts as `own` can ever be."""
        return {own, *self.tilt_kinds} if self.terms.can_tilt[own] else {own}

    def has_memory(self, own: int) -> bool:
        return any(self.kinds[kind].remembers for kind in self.kinds_of(own))

    def traits_of(self, own: int) -> list[Kind]:
        """Returns the kinds and the tilt rule that give traits to a player who starts as `own`."""
        kinds = [self.kinds[kind] for kind in (own, *sorted(self.kinds_of(own) - {own}))]
        rules = [self.rule] if self.terms.can_tilt[own] else []
        return [kind for kind in (*kinds, *rules) if kind.traits]

    def _refuse_clashing_traits(self) -> None:
        for own in range(len(self.kinds)):
            names = [name for kind in self.traits_of(own) for name in kind.traits]
            for name in names:
                if names.count(name) > 1 or name in _NO_TRAITS:
                    raise InputError(
                        f"{self.labels[own]} would have two things called {name}, and a trait goes "
                        "by its name. Rename the parameter, or give one of them a fixed value."
                    )

    def _refuse_idle_tilt(self) -> None:
        """Raises if the paper's rule could tilt nobody.

        An entrant counts even with a share of 0, so that a density can run from 0 to 1.
        """
        names = ", ".join(dict.fromkeys(self.labels[own] for own in self.entrants))
        if not any(self.kinds[own].is_random for own in self.entrants):
            cause = (
                "by the paper's rule a player tilts only against random, which is not among the "
                f"players ({names}). Add random, give a tilt rule of your own"
            )
        elif not any(self.terms.can_tilt[own] for own in self.entrants):
            cause = (
                f"none of the players ({names}) can tilt. Random never does, nor the kind in "
                "tilt_into, nor one that tilt_kinds leaves out. Add one that can"
            )
        else:
            return
        error = IdleTiltError(f"Tilt would do nothing: {cause}, or turn tilt off.")
        if (found := _idle_tilts.get()) is None:
            raise error
        found.append(error)

    def _terms(self, mood_kinds: Sequence[int] | Ints) -> Terms:
        setup, may_tilt = self.setup, self._who_may_tilt()
        unchanged = () if self.names_its_moods else self.tilt_kinds
        return Terms(
            stack=setup.stack,
            blinds=setup.blinds,
            hands_per_level=setup.hands_per_level,
            rules=self.game.rules(),
            is_random=[kind.is_random for kind in self.kinds],
            can_tilt=[
                bool(setup.tilt) and may and k not in unchanged for k, may in enumerate(may_tilt)
            ],
            mood_kinds=mood_kinds,
            keeps_chance=may_read(self.rule.agent, "all_in_chance"),
        )

    def _enter(self, spec: object, is_late: bool = False) -> int:
        kind = kind_of(spec, self.game, self.setup.agents)
        labels = [kind.label]
        if isinstance(spec, str) and (found := FILE_NAME.fullmatch(spec)):
            labels += [f"{Path(found['file']).name}:{kind.label}", spec]  # if that one is taken
        if is_late:  # It is too late to give labels, and a notebook defines one name many times.
            labels += [f"{kind.label}_{number}" for number in range(2, len(self.kinds) + 2)]
        for index, other in enumerate(self.kinds):
            same_agent = replace(other, label=kind.label) == kind
            if same_agent and other.label in labels:
                return index
        free = [label for label in labels if label not in self.labels]
        if not free:
            raise InputError(f"Two different agents are called {kind.label!r}. Give them labels.")
        if len(self.kinds) == MAX_KINDS:
            raise InputError(f"There can be at most {MAX_KINDS} kinds of player.")
        self.kinds.append(kind if free[0] == kind.label else replace(kind, label=free[0]))
        return len(self.kinds) - 1

    def _who_may_tilt(self) -> list[bool]:
        if self.setup.tilt_kinds is None:
            return [not kind.is_random for kind in self.kinds]
        for name in self.setup.tilt_kinds:
            if key(name) not in map(key, self.labels):
                raise unknown("kind in tilt_kinds", name, self.labels)
        named = set(map(key, self.setup.tilt_kinds))
        return [
            key(kind.label) in named and (self.has_own_rule or not kind.is_random)
            for kind in self.kinds
        ]
