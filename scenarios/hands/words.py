"""Says in plain sentences what hand histories show, and what they cannot."""

import math

import pandas as pd

from pokerlab.scenarios.hands.tilt import STRETCH, MeasuredTilt
from pokerlab.scenarios.hands.winnings import FEWEST_HANDS, SkillInWinnings
from pokerlab.scenarios.measures.statistics import Estimate

PLAYED_FOR = {"money": "for money", "tournament": "of tournaments", "chips": "for chips"}
_GOOD_RATE = 5  # big blinds per 100, which players count as a solid win rate


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def roughly(number: float) -> str:
    """Writes a count to two figures."""
    return f"{max(1, float(f'{number:.2g}')):,.0f}" if math.isfinite(number) else "∞"


def on_skill(skill: SkillInWinnings) -> list[str]:
    spread, needed, persistence = skill.spread, skill.hands_needed, skill.persistence
    too_few = "These hands are too few to tell skill from luck."
    if math.isnan(spread.value):
        return [f"{too_few} It takes at least two players with {FEWEST_HANDS} hands each."]
    if skill.shows_skill:
        found = (
            "The players' winnings differ by more than luck explains. After about "
            f"{roughly(needed.value)} hands each, the better of two is ahead three times in four."
        )
    else:
        found = (
            f"{too_few} The players may all be equally good, or their true win rates may have a "
            f"spread of up to {spread.high:.0f} big blinds per 100."
        )
    if math.isnan(persistence.value):
        return [found, f"To see if results persist takes ten players with {FEWEST_HANDS} hands."]
    if persistence.low > 0:
        return [found, "Those who did well in their first half also did better in their second."]
    return [found, "These hands do not show that a good first half is followed by a good second."]


def on_winnings(player: "pd.Series[float]") -> list[str]:
    rate = Estimate(*player[["adjusted", "adjusted_low", "adjusted_high"]])
    if math.isnan(rate.low) or player["hands"] < FEWEST_HANDS:
        return [f"Under {FEWEST_HANDS} hands with a result are too few to tell skill from luck."]
    luck = player["bb_per_100"] - rate.value
    found = []
    if abs(luck) >= 0.05:
        did = "added" if luck > 0 else "cost"
        found.append(f"Luck in all-ins {did} {abs(luck):.1f} big blinds per 100.")
    ends = f"the true win rate is between {rate.low:+.1f} and {rate.high:+.1f} big blinds per 100"
    if rate.low > 0 or rate.high < 0:
        return [
            *found,
            f"The {'winnings' if rate.low > 0 else 'losses'} are more than luck: against these "
            f"opponents, {ends}. But among many players, one in twenty looks so by chance.",
        ]
    needed = player["hands"] * ((rate.high - rate.value) / _GOOD_RATE) ** 2
    return [
        *found,
        f"These hands are too few to tell a winner from a loser: {ends}. To know it to within "
        f"{_GOOD_RATE} takes about {roughly(needed)} hands.",
    ]


def on_tilt(tilt: MeasuredTilt) -> list[str]:
    change, control = tilt.after_loss.change, tilt.after_win.change
    if math.isnan(change.value):
        return [f"There are too few losses of {tilt.loss:g} big blinds to measure tilt."]
    when = f"in the {STRETCH} hands after losing {tilt.loss:g} big blinds or more"
    if change.low <= 0 <= change.high:
        return [
            f"No tilt shows {when}. Any change in vpip is between {change.low:+.1f} and "
            f"{change.high:+.1f} points."
        ]
    way = "looser" if change.value > 0 else "tighter"
    found = f"Play is {abs(change.value):.1f} points {way} {when}."
    if control.low * change.value > 0 and control.high * change.value > 0:
        return [f"{found} It is also {way} after such a win, so the loss may not be the cause."]
    return [found if math.isnan(control.value) else f"{found} No such change shows after a win."]


def on_card_sense(sense: Estimate) -> list[str]:
    if math.isnan(sense.value):
        return []
    return [f"Card sense is {sense:.3f}, where random play has 0.5 and a perfect threshold 1."]


def cautions(rows: pd.DataFrame, unit: str, owner: str | None, player: str | None) -> list[str]:
    hands = rows.loc[~rows["hand"].duplicated(), ["won", "rake"]]
    has_result, found = hands["won"].notna(), []
    if owner is not None:
        whose = "this player is" if player not in (None, owner) else "the others are"
        found.append(
            f"This is {owner}'s own export, so {whose} seen only at {owner}'s tables, without the "
            f"cards that were folded. The spread of win rates leaves {owner} out."
        )
    if unsettled := int((~has_result).sum()):
        found.append(
            f"The files do not show who won what in {counted(unsettled, 'hand')}. Winnings leave "
            "those out, and since they are mostly showdowns, that can bias a win rate and tilt."
        )
    if unit == "money" and (unraked := int(hands["rake"][has_result].isna().sum())):
        found.append(
            f"The files do not show the rake of {counted(unraked, 'hand')}, so those winnings are "
            "before it."
        )
    if unit == "tournament":
        found.append("Chips won in a tournament are not prize money.")
    return found
