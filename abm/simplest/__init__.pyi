from .game import Simplest, betting, strategy
from .rules import BET, FOLD, Spot

__all__ = ["BET", "FOLD", "Simplest", "Spot", "betting", "strategy"]
