from .duels import Duel, duel
from .prediction import skill_index
from .skill import SkillTournament
from .statistics import Estimate

__all__ = ["Duel", "Estimate", "SkillTournament", "duel", "skill_index"]
