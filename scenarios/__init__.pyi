from .contests.cash import Cash, cash
from .contests.checks import check
from .contests.duels import Duel, duel
from .contests.hand_histories import write_phh
from .contests.leagues import League, league
from .contests.listing import list_agents
from .envs.environment import PokerEnv
from .experiment.results import Results, load, load_table
from .experiment.scenario import Scenario
from .experiment.sweeps import run
from .hands.reading import HandHistories, read_hands
from .humans.fit import FittedField, fit_field
from .learning.coaching.coach import Coaching, coach
from .learning.training import Training, train
from .measures.statistics import Estimate
from .report.reproduction import reproduce
from .skill_or_luck.edges import Edge, TiltCost, edge, tilt_cost
from .skill_or_luck.prediction import skill_index
from .skill_or_luck.skill_tournament import SkillTournament
from .skill_or_luck.skills import Skill, skill
from .skill_or_luck.takeovers import Takeover, takeover

__all__ = [
    "Cash",
    "Coaching",
    "Duel",
    "Edge",
    "Estimate",
    "FittedField",
    "HandHistories",
    "League",
    "PokerEnv",
    "Results",
    "Scenario",
    "Skill",
    "SkillTournament",
    "Takeover",
    "TiltCost",
    "Training",
    "cash",
    "check",
    "coach",
    "duel",
    "edge",
    "fit_field",
    "league",
    "list_agents",
    "load",
    "load_table",
    "read_hands",
    "reproduce",
    "run",
    "skill",
    "skill_index",
    "takeover",
    "tilt_cost",
    "train",
    "write_phh",
]
