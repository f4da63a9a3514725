from .play import card_sense, field_figures, player_figures
from .summary import summarize
from .tilt import measure_tilt
from .winnings import skill_in_winnings

__all__ = [
    "card_sense",
    "field_figures",
    "measure_tilt",
    "player_figures",
    "skill_in_winnings",
    "summarize",
]
