from .cards import read_cards
from .equities import EQUITY, EQUITY_VS_RANDOM, EQUITY_VS_TOP, equity
from .evaluator import Category, evaluate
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
    "Category",
    "Holdem",
    "PushFold",
    "Spot",
    "equity",
    "evaluate",
    "group",
    "hands_text",
    "read_cards",
    "solve_push_fold",
    "strategy",
]
