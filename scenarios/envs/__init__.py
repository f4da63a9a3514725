"""Gymnasium environments for a learning program. Importing this registers `Poker-v0`."""

try:
    import gymnasium
except ImportError:
    raise ImportError("PokerEnv needs Gymnasium: install pokerlab's extra `rl`.") from None

from pokerlab.scenarios.envs.environment import PokerEnv
from pokerlab.scenarios.envs.vector import PokerVectorEnv

__all__ = ["PokerEnv", "PokerVectorEnv"]

if "Poker-v0" not in gymnasium.registry:  # A user's own entry of that name stays.
    gymnasium.register(
        "Poker-v0", f"{__name__}:PokerEnv", vector_entry_point=f"{__name__}:PokerVectorEnv"
    )
