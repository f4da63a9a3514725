"""The matches whose seed only the server knows: one for each browser and its settings.

An address with the seed and the actions could be opened twice: once to go all-in and see the
opponent's cards, and once to play on. These addresses have neither, so the server keeps both.
"""

import json
import secrets
import threading
from collections import OrderedDict

from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.person_match import PersonMatch
from pokerlab.dashboards.state.play_draft import PlayDraft, match_of

_MOST_KEPT = 1000

_KEPT: OrderedDict[tuple[str, str], tuple[PersonMatch, UserCode]] = OrderedDict()
_LOCK = threading.Lock()


def secret_match(browser: str, draft: PlayDraft, is_new: bool) -> tuple[PersonMatch, UserCode]:
    """Returns this browser's match, or a new one if `is_new`, and the code that it began with."""
    key = browser, json.dumps(draft.values, sort_keys=True)
    # A short seed could be found by trying them all against one's own cards.
    fresh = PersonMatch(match_of(draft.values, secrets.randbelow(MAX_SEED)), []), draft.code
    with _LOCK:
        found = _KEPT[key] = fresh if is_new else _KEPT.get(key, fresh)
        _KEPT.move_to_end(key)
        if len(_KEPT) > _MOST_KEPT:
            _KEPT.popitem(last=False)
    return found
