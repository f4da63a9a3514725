"""Words the answer among players like real ones. The run's numbers pick every sentence."""

import math

from pokerlab.scenarios.hands.words import roughly
from pokerlab.scenarios.report.answer import Answer
from pokerlab.scenarios.report.sections.humans import (
    CHANCES,
    ENTRANTS,
    GOOD,
    PUBLISHED_HANDS,
    HumanFindings,
    hands_text,
)

_LIKELY, _SURE = CHANCES.values()


def answer_among_humans(found: HumanFindings) -> Answer:
    """Returns the answer, in which skill shows once the better player is ahead three times in 4."""
    paragraphs = [
        f"We simulated {found.hands:,} hands of no-limit hold'em for cash. The players' styles and "
        "tilt are fitted to a day of real online play. Tight players enter few hands, and loose "
        "ones many. Winnings are in big blinds, the larger forced bet, and after the house's "
        "share, the rake.",
        _on_hands(found),
        f"{_on_rake(found)} {_on_tilt(found)}",
        _on_tournaments(found),
        "These players do not adapt, and differ only in style. Real ones differ in more: in the "
        "real hands, tight players won even after the rake.",
    ]
    return Answer(_headline(found), paragraphs)


def _headline(found: HumanFindings) -> str:
    kinds = found.comparisons[0]
    if kinds.gap.high < 0:
        return "Not this skill: tight players do worse than very loose ones."
    if kinds.gap.low <= 0:
        return "Luck, as far as this run can tell."
    if math.isinf(hands := kinds.hands_until(_LIKELY).value):
        return f"Mostly luck over {found.hands_each:,} hands, with some skill."
    return f"Luck in the short run, and skill after about {roughly(hands)} hands."


def _on_hands(found: HumanFindings) -> str:
    kinds, tenths = found.comparisons
    gap = (
        f"In 100 hands, a tight player wins {kinds.gap:z.1f} big blinds more than a very loose one."
    )
    if kinds.gap.low <= 0:
        return gap
    return (
        f"{gap} To be ahead three times in four, it needs {hands_text(kinds, _LIKELY)} hands. A "
        f"study of real results found that skill outweighs luck from about {PUBLISHED_HANDS:,}. "
        f"To be ahead 19 times in 20, it needs {hands_text(kinds, _SURE)}. Against the worst tenth "
        f"of the players, the best tenth need {hands_text(tenths, _SURE)} for that."
    )


def _on_rake(found: HumanFindings) -> str:
    winners = [name for name, group in found.groups.items() if group.after_rake.low > 0]
    names = " and the ".join(winners).replace("_", " ")
    who = f"only the {names} clearly win" if winners else "no group clearly wins"
    return f"After the rake, {who}."


def _on_tilt(found: HumanFindings) -> str:
    cost, erasing = found.tilt_costs[found.measured_tilt], found.erasing_tilt
    amount = f"{cost:z.2f}" if cost.low > 0 else f"at most {max(cost.high, 0):.2f}"
    costs = f"Tilt of the measured size costs a tight player {amount} big blinds in 100 hands."
    if (lead := found.groups[GOOD].lead).low <= 0:
        return f"{costs} This run shows no lead over the field for it to erase."
    erase = f"To erase its lead of {lead:.1f} over the field"
    if math.isinf(erasing.value):
        return f"{costs} {erase}, even entering nearly every hand while tilted is not enough."
    times = "{} [{}, {}]".format(*(roughly(each / found.measured_tilt) for each in erasing))
    return f"{costs} {erase}, tilt would have to be {times} times as strong."


def _on_tournaments(found: HumanFindings) -> str:
    tables, knockout = (each.skill_index for each in found.indexes[:2])
    return (
        f"On a scale from 0 for pure luck to 1 for pure skill, a tournament of {ENTRANTS} tight "
        f"and very loose players scores {tables:z.2f} at tables of nine. Played one against one, "
        f"it scores {knockout:z.2f}"
        f"{', because there the loose player is the better one' * (knockout.high < 0)}."
    )
