"""Holds a field's referees, and compiles each when it is first needed."""

import logging

from pokerlab.abm.compiling.functions import IS_DISABLED
from pokerlab.abm.engine.comparison import interpreted_code
from pokerlab.abm.engine.compiled.seating import Reasons
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.table_referee import TableReferee, heads_up_notices
from pokerlab.abm.engine.user_code.sharing import UsersCode
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.rules.table_records import TableTerms


class Referees:
    """Has one referee for a roster's matches, and one for each way in which its tables are run.

    Args:
        in_python: The functions that must run as Python, with the reasons. Worked out if not given.
    """

    def __init__(self, roster: Roster, in_python: Reasons | None = None) -> None:
        self.roster = roster
        self.has_named_heads_up_agents = False
        self._in_python = interpreted_code([roster]) if in_python is None else in_python
        self._heads_up: Referee | None = None
        self._tables: dict[TableTerms, TableReferee] = {}

    @property
    def is_interactive(self) -> bool:
        """Whether some code waits at the terminal, as a debugger does. Workers have none."""
        return UsersCode(self.roster).is_interactive or IS_DISABLED

    def heads_up(self) -> Referee:
        if self._heads_up is None:
            self._heads_up = Referee(self.roster, in_python=self._in_python)
        return self._heads_up

    def tables(self, terms: TableTerms) -> TableReferee:
        if terms not in self._tables:
            self._tables[terms] = TableReferee(self.roster, terms, in_python=self._in_python)
        return self._tables[terms]

    def say_who_is_heads_up(self, seats: int) -> None:
        """Warns once of each agent that is made for two players, if `seats` is more than two."""
        if seats > 2 and not self.has_named_heads_up_agents:
            self.has_named_heads_up_agents = True
            for notice in heads_up_notices(self.roster, seats):
                logging.getLogger("pokerlab").warning(notice)
