"""Plays matches, compiled or interpreted, from one source. Code outside `abm` enters here."""

from pokerlab.abm.compiling.borrowing import by_spot, table_for_the_game
from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.sharing import survey_of
from pokerlab.abm.compiling.stream import derive, new_seed
from pokerlab.abm.engine.career import Career
from pokerlab.abm.engine.interrupt import Cancelled, cancelled_by, checkpoint
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.opening import Pairing
from pokerlab.abm.engine.outside import OutsideMatch, SoFar
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.review import Reviewed, review_match
from pokerlab.abm.engine.series import check_series, hands_in_series, play_series
from pokerlab.abm.engine.setup import BLINDS, MatchSetup

__all__ = [
    "BLINDS",
    "Cancelled",
    "Career",
    "Lineup",
    "MatchSetup",
    "OutsideMatch",
    "Pairing",
    "Referee",
    "Reviewed",
    "SoFar",
    "by_spot",
    "cancelled_by",
    "check_series",
    "checkpoint",
    "derive",
    "hands_in_series",
    "is_built_in",
    "new_seed",
    "play_series",
    "review_match",
    "survey_of",
    "table_for_the_game",
]
