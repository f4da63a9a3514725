"""Plays matches, compiled or interpreted, from one source. Code outside `abm` enters here."""

from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.stream import derive, new_seed
from pokerlab.abm.engine.interrupt import Cancelled, cancelled_by, checkpoint
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.referee import Referee, why_interpreted
from pokerlab.abm.engine.series import Pairing, hands_in_series, play_series
from pokerlab.abm.engine.setup import BLINDS, MatchSetup

__all__ = [
    "BLINDS",
    "Cancelled",
    "Lineup",
    "MatchSetup",
    "Pairing",
    "Referee",
    "cancelled_by",
    "checkpoint",
    "derive",
    "hands_in_series",
    "is_built_in",
    "new_seed",
    "play_series",
    "why_interpreted",
]
