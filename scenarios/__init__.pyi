from .checks import check
from .duels import Duel, duel
from .hand_histories import write_phh
from .leagues import League, league
from .listing import list_agents
from .prediction import skill_index
from .report.reproduction import reproduce
from .results import Results, load, load_table
from .scenario import Scenario
from .skill import SkillTournament
from .statistics import Estimate
from .sweeps import run

__all__ = [
    "Duel",
    "Estimate",
    "League",
    "Results",
    "Scenario",
    "SkillTournament",
    "check",
    "duel",
    "league",
    "list_agents",
    "load",
    "load_table",
    "reproduce",
    "run",
    "skill_index",
    "write_phh",
]
