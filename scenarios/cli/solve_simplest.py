"""`pokerlab solve simplest`"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

from pokerlab.scenarios.cli import options, output

if TYPE_CHECKING:
    from pokerlab.abm.simplest.theory.exact import PayoffTable
    from pokerlab.abm.simplest.theory.solution import Opponent, Solution

_MOST_ROWS = 12  # A larger deck gets a row for each group of cards that are played alike.
_MOST_RUNS = 10


def simplest(
    cards: Annotated[Any, options.value("N", "The size of the deck (3).")] = "3",
    ante: Annotated[Any, options.value("A", "What both put in before the deal (1).")] = "1",
    bet: Annotated[Any, options.value("B", "What a bet costs on top of the ante (1).")] = "1",
    against: Annotated[
        Any, options.value("AGENT", "Find the best play against this one, such as cutoff:2.")
    ] = None,
    table: Annotated[
        Any, options.value("cutoffs|sets", "Show what each of these earns against each other.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """The equilibrium of World's Simplest Poker, and best responses."""
    from pokerlab.abm.simplest import solve

    solution = solve(cards, ante, bet, against, table)
    sys.set_int_max_str_digits(0)  # An exact payoff can have more digits than Python will print.
    if as_json:
        output.print_json(_as_json(solution))
        return
    game = solution.game
    output.say(
        f"World's Simplest Poker with {game.cards:,} cards, an ante of {game.ante} and a bet of "
        f"{game.bet}\n"
    )
    _show_equilibrium(solution)
    if solution.against:
        _show_opponent(against.strip(), solution.against)
    if solution.table:
        _show_table(solution.table)


def _as_json(solution: "Solution") -> dict[str, Any]:
    equilibrium, opponent = solution.equilibrium, solution.against
    result = dict(solution.game) | {
        "equilibrium": equilibrium.probabilities,
        "lowest": equilibrium.lowest,
        "highest": equilibrium.highest,
        "unique": equilibrium.is_unique,
        "gains": solution.gains,
        "exploitability": solution.exploitability,
    }
    if opponent:
        result |= {
            "against": opponent.probabilities,
            "gains_against": opponent.gains,
            "best_response": opponent.best_response.cards,
            "ties": opponent.best_response.ties,
            "value": opponent.best_response.value,
            "best_cutoff": opponent.best_cutoff.cutoff,
            "best_cutoff_ties": opponent.best_cutoff.ties,
            "best_cutoff_value": opponent.best_cutoff.value,
            "equilibrium_value": opponent.equilibrium_value,
            "cycle": opponent.cycle and [each._asdict() for each in opponent.cycle],
        }
    if solution.table:
        result["table"] = solution.table._asdict()
    return result


def _show_equilibrium(solution: "Solution") -> None:
    equilibrium = solution.equilibrium
    plays = zip(*equilibrium[:3], map(_advice, solution.gains), strict=True)
    rows = [
        [_listed(cards), chance, _span((low, high)), _gains(solution.gains, cards), advice]
        for (chance, low, high, advice), cards in _grouped(list(plays))
    ]
    headers = ["card", "bets", "in any equilibrium", "a bet gains", "why"]
    columns = (0, 1, 3, 4) if equilibrium.is_unique else range(5)
    output.say(
        "The only equilibrium" if equilibrium.is_unique else "One of many equilibria", "bold"
    )
    output.table(
        [headers[place] for place in columns], ([row[place] for place in columns] for row in rows)
    )
    output.say(
        "\nThe gain is what a bet earns more than a fold when the opponent plays this way too.\n"
        "No card is bet at a loss or folded at a gain, so no change of strategy pays.\n"
        f"The best response earns {solution.exploitability} a hand: that is its exploitability."
    )
    if 0 < equilibrium.probabilities[0] < 1:
        output.say(
            "Card 1 can win no showdown, so a bet on it is a bluff. With too few bluffs the\n"
            "opponent would gain by folding its middle cards, and with too many by betting them."
        )


def _show_opponent(name: str, opponent: "Opponent") -> None:
    response, cutoff = opponent.best_response, opponent.best_cutoff
    output.say(f"\nAgainst {name}", "bold")
    rows = [
        [
            _listed(cards),
            _span([opponent.probabilities[card - 1] for card in cards]),
            _gains(opponent.gains, cards),
            advice,
        ]
        for advice, cards in _grouped([_advice(gain) for gain in opponent.gains])
    ]
    output.table(["card", "it bets", "your bet gains", "so"], rows)
    tied = f" A fold is as good on {_listed(response.ties)}." if response.ties else ""
    output.say(
        f"\nThe best response bets on {_listed(response.cards)} {_earns(response.value)}{tied}"
    )
    tied = f" As good: {_listed(cutoff.ties)}." if cutoff.ties else ""
    output.say(f"The best cutoff is {cutoff.cutoff} {_earns(cutoff.value)}{tied}")
    output.say(f"The equilibrium does not adapt, {_earns(opponent.equilibrium_value)}")

    sets = [f"{{{_listed(each.cards)}}}" for each in opponent.cycle or ()]
    if len(sets) == 1:
        output.say(f"From here best responses settle on {sets[0]}, which nothing beats.")
    elif len(sets) > _MOST_RUNS:
        output.say(f"From here best responses end in a loop of {len(sets)} sets (see --json).")
    elif sets:
        output.say(f"From here best responses end in a loop: {' -> '.join([*sets, sets[0]])}")


def _show_table(table: "PayoffTable") -> None:
    output.say("\nWhat the row earns a hand against the column", "bold")
    rows = ([name, *row] for name, row in zip(*table, strict=True))
    cells = [["", *table.strategies], *([str(cell) for cell in row] for row in rows)]
    # Laid out here because a terminal table would squeeze its columns, and take minutes if large.
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *row in cells:
        print(name.ljust(first), *map(str.rjust, row, widths), sep="  ")


def _grouped(plays: Sequence[Any]) -> list[tuple[Any, list[int]]]:
    """Returns each way to play with its cards. In a small deck each card stands alone."""
    if len(plays) <= _MOST_ROWS:
        return [(play, [card]) for card, play in enumerate(plays, 1)]
    groups = defaultdict(list)
    for card, play in enumerate(plays, 1):
        groups[play].append(card)
    return list(groups.items())


def _listed(cards: Sequence[int]) -> str:
    """Writes a list of cards, with long runs shortened as in "1-40" and "1, 3, ..., 39"."""
    runs, first = [], 0
    while first < len(cards):
        last = min(first + 1, len(cards) - 1)
        stride = cards[last] - cards[first]
        while last + 1 < len(cards) and cards[last + 1] - cards[last] == stride:
            last += 1
        if last - first < 3:
            last = first
            runs.append(str(cards[first]))
        elif stride == 1:
            runs.append(f"{cards[first]}-{cards[last]}")
        else:
            runs.append(f"{cards[first]}, {cards[first + 1]}, ..., {cards[last]}")
        first = last + 1
    if len(runs) > _MOST_RUNS:
        return f"{', '.join(runs[:_MOST_RUNS])} and more ({len(cards):,} in all; see --json)"
    return ", ".join(runs)


def _advice(gain: Fraction) -> str:
    sign = gain.numerator
    return "a bet is better" if sign > 0 else "a fold is better" if sign else "either is as good"


def _gains(gains: Sequence[Fraction], cards: Sequence[int]) -> str:
    return _span([gains[card - 1] for card in cards])


def _span(values: Sequence[Fraction]) -> str:
    low, high = min(values), max(values)
    return str(low) if low == high else f"{low} to {high}"


def _earns(value: Fraction) -> str:
    decimal = "" if value.denominator == 1 else f" ({float(value):.3g})"
    return f"and earns {value}{decimal} a hand."
