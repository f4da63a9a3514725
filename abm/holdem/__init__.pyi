from .game import Holdem, strategy
from .rules import CALL, FOLD, Spot
from .starting_hands import HAND_NAMES

__all__ = ["CALL", "FOLD", "HAND_NAMES", "Holdem", "Spot", "strategy"]
