from .checks import check
from .duels import Duel, duel
from .experiment.results import Results, load, load_table
from .experiment.scenario import Scenario
from .experiment.sweeps import run
from .hand_histories import write_phh
from .leagues import League, league
from .listing import list_agents
from .prediction import skill_index
from .report.reproduction import reproduce
from .skill import SkillTournament
from .statistics import Estimate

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
