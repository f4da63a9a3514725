"""The Mesa agent of an evolving population."""

from fractions import Fraction
from typing import TYPE_CHECKING

import mesa

from pokerlab.abm.rules.attributes import ModelOwned
from pokerlab.abm.simplest.theory.strategies import Vector
from pokerlab.abm.values.display import facts_html

if TYPE_CHECKING:
    from pokerlab.abm.models.evolution.model import Evolution


class Member(mesa.Agent):
    """One player of the population. Its state is in the model's arrays.

    Writing its `kind`, `strategy` or `probabilities` gives it another strategy of the space.
    """

    model: "Evolution"
    unique_id = ModelOwned[int]("The tables know it by that number.")
    alive = ModelOwned("Nobody leaves an evolving population.", default=True)

    @property
    def kind(self) -> str:
        """Its present strategy, as in "set:1,3"."""
        return str(self.model._kinds[self.unique_id - 1])

    @kind.setter
    def kind(self, strategy: object) -> None:
        self.model._assign(self, strategy)

    strategy = kind

    @property
    def probabilities(self) -> Vector:
        """Its probability of betting on each card, the lowest card first."""
        row = self.model._rows[self.unique_id - 1].tolist()
        return tuple(Fraction(times, self.model._space.certain) for times in row)

    @probabilities.setter
    def probabilities(self, strategy: object) -> None:
        self.model._assign(self, strategy)

    @property
    def earnings(self) -> float:
        """What it earned per hand in the last step, before it revised its strategy."""
        return float(self.model._earnings[self.unique_id - 1])

    def __repr__(self) -> str:
        return f"<Member {self.unique_id}: {self.kind}>"

    def _repr_html_(self) -> str:
        facts = {"kind": self.kind, "earnings per hand in the last step": f"{self.earnings:.4g}"}
        return facts_html(f"Member {self.unique_id}", facts)
