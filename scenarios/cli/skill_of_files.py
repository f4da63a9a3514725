"""`pokerlab skill FILE...`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pokerlab.scenarios.cli import output
from pokerlab.scenarios.files.out_files import OutputKind, check_output, starting_with, writing

if TYPE_CHECKING:
    from pokerlab.scenarios.skill_or_luck.skills import Skill

_BEST, _WORST = 15, 5  # ratings shown
_RATINGS = OutputKind(
    "table of ratings", starting_with(rb"player,rating,low,high,wins,matches,file\r?\n")
)


def measure(
    files: list[str], settings: dict[str, Any], ratings: str | None, as_json: bool
) -> "list[Skill]":
    from pokerlab.scenarios.parallel.progress import progress_bar
    from pokerlab.scenarios.skill_or_luck.skills import skill

    out = None if ratings is None else check_output(ratings, _RATINGS, files)
    names = [Path(file).name for file in files]
    results = []
    for file, name in zip(files, names, strict=True):
        with progress_bar("Fitting") as progress:
            label = name if names.count(name) == 1 else file
            results.append(skill(file, name=label, progress=progress, **settings))
    if as_json:
        each = [_as_json(result) for result in results]
        output.print_json(each[0] if len(each) == 1 else {"files": each})
    else:
        for result in results:
            _show(result, is_first=result is results[0])
    if out:
        _save_ratings(results, out)
    return results


def _save_ratings(results: "list[Skill]", out: Path) -> None:
    import pandas as pd

    from pokerlab.scenarios.files.csv_files import csv_text

    table = pd.concat([result.table.round(1).assign(file=result.name) for result in results])
    with writing(out):
        out.write_text(csv_text(table), "utf-8")
    output.note(f"Saved the ratings as {out}.")


def _as_json(result: "Skill") -> dict[str, Any]:
    rows = result.table.itertuples(index=False)
    return {
        "file": result.name,
        "players": result.players,
        "matches": result.matches,
        "spread": result.spread.value,
        "spread_interval": result.spread.interval,
        "win_rate": result.win_rate.value,
        "win_rate_interval": result.win_rate.interval,
        "knockout": result.knockout,
        "skill_index": result.skill_index.value,
        "interval": result.skill_index.interval,
        "meaning": result.meaning,
        "columns": result.columns,
        "left_out": result.left_out,
        "cautions": result.cautions,
        "ratings": [
            {"player": name, "rating": rating, "interval": ends, "wins": wins, "matches": matches}
            for name, rating, *ends, wins, matches in rows
        ],
    }


def _show(result: "Skill", is_first: bool) -> None:
    from pokerlab.scenarios.measures.statistics import Estimate
    from pokerlab.scenarios.skill_or_luck.skill_words import left_out_text
    from pokerlab.scenarios.skill_or_luck.skills import facts_of, title_of

    output.say(("" if is_first else "\n") + title_of(result), "bold")
    output.table(["", "[95% interval]"], facts_of(result).items())
    output.say(f"\n{result.meaning}\n")

    table = result.table
    hidden = table.index[_BEST:-_WORST]
    rows: list[tuple[object, ...]] = [
        (
            place + 1,
            output.printable(name),
            f"{Estimate(*rating):+z.0f}",
            f"{wins:,}",
            f"{matches:,}",
        )
        for place, name, *rating, wins, matches in table.drop(hidden).itertuples()
    ]
    if len(hidden):
        rows.insert(_BEST, ("", f"… {len(hidden):,} more, which --ratings saves", "", "", ""))
    output.table(["", "player", "rating [95% interval]", "wins", "matches"], rows, left=2)
    output.say(f"\nColumns read: {output.printable(', '.join(result.columns))}.")
    output.say(f"Left out: {left_out_text(result.left_out)}.")
    for caution in result.cautions:
        output.say(caution)
