"""`pokerlab equity`"""

from typing import Annotated, Any

from typer import Argument

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.files.out_files import OutputKind, check_output, with_arrays, writing


def equity(
    hand: Annotated[str | None, Argument(metavar="HAND", help="Such as AsKd, QQ or 72o.")] = None,
    others: Annotated[
        list[str] | None,
        Argument(metavar="OTHER...", help="Its opponents. By default, any two cards."),
    ] = None,
    board: Annotated[Any, options.value("CARDS", "The shared cards so far, as in 2h7hTc.")] = None,
    make: Annotated[
        Any, options.value("FILE", "Count the table of starting hands anew, and save it as .npz.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show the exact equity of hands against each other."""
    if hand is not None and make is None:
        _show([hand, *(others or [])], board or "", as_json)
    elif hand is None and board is None and make is not None:
        _make(make, as_json)
    else:
        raise InputError("Give some hands, as in `pokerlab equity AKs QQ`, or --make alone.")


def _show(hands: list[str], board: str, as_json: bool) -> None:
    from pokerlab.abm.holdem.cards import card_name, read_cards
    from pokerlab.abm.holdem.equities import showdowns

    first, *others = everyone = showdowns(hands, board)
    against = " and ".join(each.hand for each in others)
    board = "".join(map(card_name, read_cards(board)))
    if as_json:
        rest = {"against": against if hands[1:] else None, "board": board or None}
        output.print_json(first._asdict() | rest | {"hands": [each._asdict() for each in everyone]})
        return
    where = f" on {board}" if board else ""
    output.say(f"{first.hand} against {against}{where}: equity {first.equity:.4%}", "bold")
    total = first.wins + first.ties + first.losses
    rows = [
        (hand, f"{share:.4%}", *(f"{count / total:.4%}" for count in counts))
        for hand, share, *counts in everyone
    ]
    output.table(["", "equity", "wins", "ties", "losses"], rows)
    output.say(f"Counted over all {total:,} showdowns.")


def _make(path: str, as_json: bool) -> None:
    import numpy as np

    from pokerlab.abm.holdem.theory.showdowns import count_showdowns
    from pokerlab.scenarios.parallel.progress import progress_bar

    file = check_output(path, OutputKind("table of equities", with_arrays("deals", "wins")))
    with progress_bar("Boards") as progress:
        deals, wins = count_showdowns(progress)
    with writing(file), file.open("wb") as out:
        np.savez_compressed(out, deals=deals, wins=wins)
    if as_json:
        output.print_json({"file": file})
    else:
        output.say(f"Saved the counts for 169 × 169 starting hands as {file}.")
