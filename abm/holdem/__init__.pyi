from .equities import EQUITY, EQUITY_VS_RANDOM, EQUITY_VS_TOP, equity
from .game import Holdem, hands_text, strategy
from .rules import CALL, FOLD, Spot
from .starting_hands import HAND_NAMES, group
from .theory.push_fold import PushFold, solve_push_fold

__all__ = [
    "CALL",
    "EQUITY",
    "EQUITY_VS_RANDOM",
    "EQUITY_VS_TOP",
    "FOLD",
    "HAND_NAMES",
    "Holdem",
    "PushFold",
    "Spot",
    "equity",
    "group",
    "hands_text",
    "solve_push_fold",
    "strategy",
]
