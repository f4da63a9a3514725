"""A tournament's forecast, worked out once for all the tabs that have the same settings.

It is most of what a tab costs the server, and a class opens one address all at once.
"""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

from pokerlab.abm.models.roster import Roster
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.scenarios.skill_or_luck.forecast import Forecast, forecast


@dataclass
class _Shared:
    found: Forecast | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def get(self, roster: Roster, seed: int) -> Forecast | None:
        with self.lock:  # If the first tab is closed meanwhile, the next takes over.
            self.found = self.found or forecast(roster, seed)
            return self.found


@lru_cache(maxsize=64)
def _shared(settings: str) -> _Shared:
    return _Shared()


def forecaster(draft: ScenarioDraft, seed: int) -> Callable[[], Forecast | None]:
    """Returns a call that gives the forecast for the draft's present settings.

    Users' code may be edited, so a forecast that needs any is not kept for other tabs.
    """
    assert draft.roster
    shared = _Shared() if draft.code.versions else _shared(json.dumps([draft.values, seed]))
    return partial(shared.get, draft.roster, seed)
