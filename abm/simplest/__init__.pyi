from .game import Simplest, betting, strategy
from .rules import BET, FOLD, Spot
from .theory.exact import Theory
from .theory.solution import solve

__all__ = ["BET", "FOLD", "Simplest", "Spot", "Theory", "betting", "solve", "strategy"]
