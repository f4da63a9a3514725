"""Plays matches, compiled or interpreted, from one source. Code outside `abm` enters here."""

from pokerlab.abm.compiling.by_game import by_spot, table_for_the_game
from pokerlab.abm.compiling.inspection import is_built_in, place_of
from pokerlab.abm.compiling.shared_state import survey_of
from pokerlab.abm.compiling.stream import derive, new_seed
from pokerlab.abm.engine.compiled.learners import CompiledLearners
from pokerlab.abm.engine.entrants.lineup import IdleTiltError, Lineup, idle_tilts
from pokerlab.abm.engine.entrants.pairing import Pairing
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.entrants.setup import BLINDS, MatchSetup
from pokerlab.abm.engine.entrants.table_setup import CashSetup, TableSetup
from pokerlab.abm.engine.interpreted.outside import OutsideMatch, SoFar, outside_lineup
from pokerlab.abm.engine.interpreted.review import Reviewed, review_match
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.series import check_series, hands_in_series, play_series
from pokerlab.abm.engine.table_referee import TableReferee
from pokerlab.abm.engine.training_run import TrainingRun
from pokerlab.abm.engine.user_code.cancelling import Cancelled, cancelled_by, checkpoint

__all__ = [
    "BLINDS",
    "Cancelled",
    "CashSetup",
    "CompiledLearners",
    "IdleTiltError",
    "Lineup",
    "MatchSetup",
    "OutsideMatch",
    "Pairing",
    "PlayerStates",
    "Referee",
    "Reviewed",
    "SoFar",
    "TableReferee",
    "TableSetup",
    "TrainingRun",
    "by_spot",
    "cancelled_by",
    "check_series",
    "checkpoint",
    "derive",
    "hands_in_series",
    "idle_tilts",
    "is_built_in",
    "new_seed",
    "outside_lineup",
    "place_of",
    "play_series",
    "review_match",
    "survey_of",
    "table_for_the_game",
]
