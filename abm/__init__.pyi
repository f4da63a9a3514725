from . import holdem, simplest
from .engine.match import RECOVER, STAY, TILT, Standing
from .engine.stream import Stream
from .engine.table import Seat, Table
from .errors import AgentError, InputError, PokerlabError
from .evolution.model import Evolution
from .game import Game
from .hand import Hand, SeenHand, SeenMatch
from .player import Player
from .tilt import tilt_rule
from .tournament.model import Tournament
from .tournament.odds import champion_odds
from .tournament.records import Match

__all__ = [
    "RECOVER",
    "STAY",
    "TILT",
    "AgentError",
    "Evolution",
    "Game",
    "Hand",
    "InputError",
    "Match",
    "Player",
    "PokerlabError",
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
