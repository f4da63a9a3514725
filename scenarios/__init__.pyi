from .experiment.results import Results, load, load_table
from .experiment.scenario import Scenario
from .experiment.sweeps import run
from .measures.statistics import Estimate
from .play.checks import check
from .play.coaching.coach import Coaching, coach
from .play.duels import Duel, duel
from .play.edges import Edge, TiltCost, edge, tilt_cost
from .play.environment import PokerEnv
from .play.hand_histories import write_phh
from .play.leagues import League, league
from .play.listing import list_agents
from .play.prediction import skill_index
from .play.skill_tournament import SkillTournament
from .play.skills import Skill, skill
from .play.takeovers import Takeover, takeover
from .play.training import Training, train
from .report.reproduction import reproduce

__all__ = [
    "Coaching",
    "Duel",
    "Edge",
    "Estimate",
    "League",
    "PokerEnv",
    "Results",
    "Scenario",
    "Skill",
    "SkillTournament",
    "Takeover",
    "TiltCost",
    "Training",
    "check",
    "coach",
    "duel",
    "edge",
    "league",
    "list_agents",
    "load",
    "load_table",
    "reproduce",
    "run",
    "skill",
    "skill_index",
    "takeover",
    "tilt_cost",
    "train",
    "write_phh",
]
