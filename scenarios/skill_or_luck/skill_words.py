"""What a measured skill means, and what weakens it, in sentences."""

import unicodedata
from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pokerlab.scenarios.files.match_columns import spelling
from pokerlab.scenarios.files.match_files import MatchList
from pokerlab.scenarios.measures.spread import MAX_SPREAD, is_one_knockout, win_rate_of
from pokerlab.scenarios.measures.statistics import Estimate

_FEW_MATCHES = 10  # With fewer, a player's rating is less sure than ±200 points in a wide field.
_FEW_PLAYERS = 10
_NEAR_LUCK = 50  # Elo points, or a win rate of 64%
_REASONS = {
    "draws": ("draw", "draws"),
    "against_itself": ("match of a player against itself", "matches of a player against itself"),
    "no_result": ("match without a result", "matches without a result"),
    "byes": ("bye or match with an unknown player", "byes or matches with an unknown player"),
}


def meaning(spread: Estimate, index: Estimate, field: int) -> str:
    if spread.low == 0:
        most = f"more than {win_rate_of(spread.high):.0%} of its matches against a weak one"
        if spread.high <= _NEAR_LUCK:
            return f"These results look like luck: a strong player is unlikely to win {most}."
        if spread.high < MAX_SPREAD:
            return f"These results may be pure luck, and a strong player is unlikely to win {most}."
        return "These results are too few to tell skill from luck."
    rate = win_rate_of(spread.value)
    return (
        f"Skill shows: a strong player beats a weak one in "
        f"{f'{rate:.0%}' if rate < 0.99 else 'over 99%'} of their matches, which puts a knockout "
        f"of {field:,} at {index.value:.2f} on the scale from pure luck (0) to pure skill (1)."
    )


def left_out_text(left_out: Mapping[str, int]) -> str:
    counts = [f"{n:,} {_REASONS[reason][n > 1]}" for reason, n in left_out.items() if n]
    return ", ".join(counts) or "nothing"


def cautions(matches: MatchList, spread: Estimate) -> tuple[str, ...]:
    names, winners, losers = matches.names, matches.winners, matches.losers
    found = []
    usual = np.median(np.bincount(np.concatenate([winners, losers])))
    if is_one_knockout(winners, losers):
        found.append(
            "Too few matches: nobody lost twice, as in a single knockout, and that looks the same "
            "under skill as under luck. It takes more matches among the same players."
        )
    elif usual < _FEW_MATCHES:
        found.append(
            f"Too few matches to rate most players well: half of them have {int(usual)} or fewer. "
            "The intervals allow for that."
        )
    if len(names) < _FEW_PLAYERS:
        found.append(f"{len(names)} players say little about a spread, however much they play.")
    if spread.high == MAX_SPREAD:
        found.append(
            f"The results set the spread no upper limit: {MAX_SPREAD:,.0f} is the most tried."
        )
    met = sparse.coo_array((np.ones(len(winners)), (winners, losers)), shape=(len(names),) * 2)
    groups, group_of = connected_components(met, directed=False)
    if groups > 1:
        found.append(
            f"The players form {groups:,} groups that never meet, the largest of "
            f"{np.bincount(group_of).max():,}. Ratings compare only within a group, and the spread "
            "misses any gap between groups."
        )
    if matches.left_out["draws"]:
        found.append("The figures are for matches that someone won. Draws make a game look closer.")
    if matches.is_mirrored and len(winners) >= 2 * _FEW_MATCHES:
        found.append(
            "Every match seems to be listed twice, once for each player. If so, keep one row of "
            "each, or luck will pass for skill."
        )
    spellings: dict[str, str] = {}
    for name in names:
        letters = spelling(unicodedata.normalize("NFKC", name)) or name
        if (other := spellings.setdefault(letters, name)) != name:
            found.append(f"Names such as {other!r} and {name!r} were read as different players.")
            break
    found.append(
        "The spread belongs to the field as much as to the game: evenly matched players make any "
        "game look like luck."
    )
    return tuple(found)
