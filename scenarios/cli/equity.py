"""`pokerlab equity`"""

from typing import Annotated, Any

from typer import Argument

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.files.out_files import check_replaceable, writing


def equity(
    hand: Annotated[str | None, Argument(metavar="HAND", help="Such as QQ, AKs or 72o.")] = None,
    other: Annotated[
        str | None, Argument(metavar="OTHER", help="Its opponent. By default, any two cards.")
    ] = None,
    make: Annotated[
        Any, options.value("FILE", "Count the whole table anew, and save it as .npz.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show a starting hand's exact equity before the flop."""
    if hand is not None and make is None:
        _show(hand, other, as_json)
    elif hand is None and make is not None:
        _make(make, as_json)
    else:
        raise InputError("Give one or two hands, as in `pokerlab equity AKs QQ`, or --make alone.")


def _show(hand: str, other: str | None, as_json: bool) -> None:
    from pokerlab.abm.holdem import HAND_NAMES
    from pokerlab.abm.holdem.equities import showdowns
    from pokerlab.abm.holdem.starting_hands import hand_index

    hand = HAND_NAMES[hand_index(hand)]
    other = None if other is None else HAND_NAMES[hand_index(other)]
    counts = showdowns(hand, other)
    outcomes = counts._asdict()
    if as_json:
        output.print_json({"hand": hand, "against": other, "equity": counts.equity, **outcomes})
        return
    output.say(f"{hand} against {other or 'a random hand'}: equity {counts.equity:.4%}", "bold")
    output.table(
        ["", "share", "showdowns"],
        [(name, f"{count / sum(counts):.4%}", f"{count:,}") for name, count in outcomes.items()],
    )


def _make(path: str, as_json: bool) -> None:
    import numpy as np

    from pokerlab.abm.holdem.theory.showdowns import count_showdowns
    from pokerlab.scenarios.parallel.progress import progress_bar

    file = check_replaceable(path, ".npz")
    with progress_bar("Boards") as progress:
        deals, wins = count_showdowns(progress)
    with writing(file), file.open("wb") as out:
        np.savez_compressed(out, deals=deals, wins=wins)
    if as_json:
        output.print_json({"file": file})
    else:
        output.say(f"Saved the counts for 169 × 169 starting hands as {file}.")
