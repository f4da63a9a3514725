"""Says in plain sentences what hand histories show, and what they cannot."""

import math

import pandas as pd

from pokerlab.scenarios.hands.tilt import STRETCH, MeasuredTilt
from pokerlab.scenarios.hands.winnings import FEWEST_HANDS, SkillInWinnings
from pokerlab.scenarios.measures.statistics import Estimate

PLAYED_FOR = {"money": "for money", "tournament": "of tournaments", "chips": "for chips"}
_GOOD_RATE = 5  # big blinds per 100, which players count as a solid win rate
_SLIGHT_TILT = 2  # points of vpip, which is about what online players show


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
        return [found, f"It takes ten players with {FEWEST_HANDS} hands to see if results persist."]
    if persistence.low > 0:
        return [found, "Those who did well in their first half also did better in their second."]
    return [found, "These hands do not show that those who did well early also did well later."]


def on_winnings(name: str, player: "pd.Series[float]", rows: pd.DataFrame) -> list[str]:
    """Says whether a player can be said to win, from its figures and its rows."""
    won = rows["won"].dropna()
    rate = Estimate(*player[["adjusted", "adjusted_low", "adjusted_high"]])
    too_few = f"These hands are too few to tell whether {name} wins or loses."
    if math.isnan(rate.low) or len(won) < FEWEST_HANDS:
        return [f"{too_few} Fewer than {FEWEST_HANDS} have a result."]
    result = (
        f"{name} {'lost' if won.sum() < 0 else 'won'} {abs(won.sum()):,.0f} big blinds, or "
        f"{abs(player['bb_per_100']):,.1f} per 100 hands."
    )
    if abs(luck := player["bb_per_100"] - rate.value) >= 0.05:
        did = "Good luck in all-ins added" if luck > 0 else "Bad luck in all-ins cost"
        result += f" {did} {abs(luck):,.1f} per 100."
    ends = f"true win rate is between {rate.low:+,.1f} and {rate.high:+,.1f} big blinds per 100"
    margin = max(rate.low, -rate.high) * len(won) / 100  # in big blinds, and positive if clear of 0
    if 0 < margin < rows["pot"][rows["won"].isna()].sum():
        verdict = (
            f"These files cannot tell whether {name} wins or loses. They do not show who won some "
            "pots, and those are large enough to change the answer."
        )
    elif margin > 0:
        verdict = (
            f"{name} can be said to {'win' if rate.low > 0 else 'lose'} against these opponents. "
            f"The {ends}. Of the players who really break even, one in forty gets this verdict "
            "by luck."
        )
    elif (reach := rate.high - rate.value) <= _GOOD_RATE:
        verdict = f"{name} cannot be told from a player who breaks even. The {ends}."
    else:
        needed = roughly(len(won) * (reach / _GOOD_RATE) ** 2)
        verdict = (
            f"{too_few} The {ends}. It takes about {needed} hands to know it to ±{_GOOD_RATE}."
        )
    return [result, verdict]


def on_tilt(tilt: MeasuredTilt, name: str | None) -> list[str]:
    """Says whether one player tilts, or without a name whether all do on average."""
    change, control, losses = tilt.after_loss.change, tilt.after_win.change, tilt.after_loss.pots
    who = "the average player" if name is None else name
    too_few = f"These hands are too few to tell whether {who} tilts."
    if math.isnan(change.value):
        return [
            f"{too_few} It takes more losses of {tilt.loss:g} big blinds, and hands after them."
        ]
    reach = change.high - change.value
    measured = (
        f"In the {STRETCH} hands after losing {tilt.loss:g} big blinds or more, the share of hands "
        f"played (vpip) changes by between {change.low:+.1f} and {change.high:+.1f} points."
    )
    if change.low <= 0 <= change.high:
        if reach <= _SLIGHT_TILT:
            return [f"No tilt shows in {who}. {measured}"]
        needed = roughly(losses * (reach / _SLIGHT_TILT) ** 2)
        return [
            f"{too_few} {measured} It takes about {needed} such losses to know it to "
            f"±{_SLIGHT_TILT}, and there are {losses:,}."
        ]
    way = "looser" if change.value > 0 else "tighter"
    found = f"After a big loss, {who} plays {abs(change.value):.1f} points {way}. {measured}"
    excess = (change.value - control.value) * math.copysign(1, change.value)
    if excess > math.hypot(reach, control.high - control.value):
        means = "this is tilt" if change.value > 0 else "the loss seems to be the cause"
        return [f"{found} A big win does not do as much, so {means}."]
    return [f"{found} A big win may do the same, so the loss may not be the cause."]


def on_card_sense(sense: Estimate, name: str | None) -> list[str]:
    if math.isnan(sense.value):
        return []
    whose = "The players'" if name is None else f"{name}'s"
    return [
        f"{whose} card sense is {sense:.3f}. It is 0.5 if the cards have no say in which hands are "
        "played, and 1 if only the best are played."
    ]


def cautions(rows: pd.DataFrame, unit: str, owner: str | None, player: str | None) -> list[str]:
    hands = rows.loc[~rows["hand"].duplicated(), ["won", "rake"]]
    has_result, found = hands["won"].notna(), []
    if owner is not None:
        whose = f"{player} is" if player not in (None, owner) else "the others are"
        found.append(
            f"This is {owner}'s own export, so {whose} seen only at {owner}'s tables, without the "
            "cards that were folded."
            + f" The spread of win rates leaves {owner} out."
            * (player is None)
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
        found.append(
            "Chips won in a tournament are not prize money. A big loss there also shortens the "
            "stack, which is a reason to play differently without any tilt."
        )
    return found
