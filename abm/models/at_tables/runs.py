"""Plays the runs of a sweep for the models that play at tables."""

from functools import cached_property

from pokerlab.abm.engine.table_referee import TableReferee, heads_up_notices
from pokerlab.abm.models.at_tables.setup import TableFieldSetup
from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.base.runs import FieldRuns


class TableRuns(FieldRuns):
    """One point of a sweep at tables. It compiles the loop for tables, and none for matches."""

    setup: TableFieldSetup

    @cached_property
    def _referees(self) -> Referees:
        referees = super()._referees
        referees.has_named_heads_up_agents = True  # The sweep names them, once for all points.
        return referees

    @property
    def _table_referee(self) -> TableReferee:
        return self._referees.tables(self.setup.table_terms())

    @property
    def is_compiled(self) -> bool:
        return self._table_referee.is_compiled

    def compile(self) -> bool:
        return self.is_compiled and not self.needs_mesa

    def notices(self) -> list[str]:
        return super().notices() + heads_up_notices(self.roster, self.setup.largest_table)
