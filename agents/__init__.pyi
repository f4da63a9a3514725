from .holdem.adaptive import adaptive
from .holdem.always_call import always_call
from .holdem.always_shove import always_shove
from .holdem.equity import equity
from .holdem.human import human
from .holdem.rational import rational
from .simplest.learner import learner
from .strategies import bluff, constant, cutoff, nash, push_fold, random, set

__all__ = [
    "adaptive",
    "always_call",
    "always_shove",
    "bluff",
    "constant",
    "cutoff",
    "equity",
    "human",
    "learner",
    "nash",
    "push_fold",
    "random",
    "rational",
    "set",
]
