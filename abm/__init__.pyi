from . import holdem, simplest
from .compiling.stream import Stream
from .engine.interpreted.outside import OutsideMatch
from .models.base.model import PlayerModel
from .models.cash.model import CashGame
from .models.evolution.model import Evolution
from .models.multi_table.model import MultiTableTournament
from .models.season.model import Season
from .models.tournament.model import Tournament
from .models.tournament.odds import champion_odds
from .models.tournament.records import Match
from .rules.game import Game
from .rules.hand import Hand, SeenHand, SeenMatch
from .rules.moods import RECOVER, STAY, TILT, Standing
from .rules.player import Player
from .rules.table import Seat, Table
from .rules.tilt import tilt_rule
from .values.errors import AgentError, InputError, PokerlabError

__all__ = [
    "RECOVER",
    "STAY",
    "TILT",
    "AgentError",
    "CashGame",
    "Evolution",
    "Game",
    "Hand",
    "InputError",
    "Match",
    "MultiTableTournament",
    "OutsideMatch",
    "Player",
    "PlayerModel",
    "PokerlabError",
    "Season",
    "Seat",
    "SeenHand",
    "SeenMatch",
    "Standing",
    "Stream",
    "Table",
    "Tournament",
    "champion_odds",
    "holdem",
    "simplest",
    "tilt_rule",
]
