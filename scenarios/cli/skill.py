"""`pokerlab skill`"""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.cli import options, output, skill_of_agents, skill_of_files, skill_of_sweep
from pokerlab.scenarios.files.out_files import check_figure

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".pgn")


@options.with_match_options
def skill(
    sources: Annotated[
        list[str],
        Argument(
            metavar="FILE... | A B | FOLDER",
            help="CSV files with a row a match, two agents, or the results of a sweep.",
        ),
    ],
    match: options.MatchSettings,
    players: Annotated[
        Any, options.value("N", "The knockout that the index is for (4096).")
    ] = None,
    tournaments: Annotated[
        Any, options.value("N", "Measure two agents' index from so many tournaments.")
    ] = None,
    figure: Annotated[
        Any, options.value("FILE", "Save the curves beside poker's: .png, .svg or .pdf.")
    ] = None,
    ratings: Annotated[Any, options.value("FILE", "Save every player's rating as CSV.")] = None,
    winner: Annotated[Any, options.value("COLUMN", "The winner.")] = None,
    loser: Annotated[Any, options.value("COLUMN", "The loser.")] = None,
    first: Annotated[Any, options.value("COLUMN", "One player.")] = None,
    second: Annotated[Any, options.value("COLUMN", "The other player.")] = None,
    first_score: Annotated[Any, options.value("COLUMN", "The first player's score.")] = None,
    second_score: Annotated[Any, options.value("COLUMN", "The second player's score.")] = None,
    result: Annotated[Any, options.value("COLUMN", "A result such as 1-0 or ½-½.")] = None,
    matches: Annotated[Any, options.value("N", "100000, or 1000 if interpreted.")] = None,
    seed: options.SeedText = None,
    workers: options.Workers = None,
    phh: Annotated[Any, options.value("FILE", "Write the hands as PHH, as duel does.")] = None,
    as_json: options.Json = False,
) -> None:
    """Measure how much skill a file of results, a duel or a sweep shows."""
    from pokerlab.scenarios.parallel.workers import seed_or_new, worker_count
    from pokerlab.scenarios.skill_or_luck.skill_scale import beside_poker

    file = None if figure is None else check_figure(figure)
    columns = {"winner": winner, "loser": loser, "first": first, "second": second, "result": result}
    columns |= {"first_score": first_score, "second_score": second_score}
    sizes = {"matches": matches, "tournaments": tournaments, "phh": phh}

    if folders := list(filter(_is_results_folder, sources)):
        if len(sources) > 1:
            raise InputError(f"{folders[0]} is a results folder. Give it alone.")
        given = match(seed=seed, workers=workers, players=players, **sizes)
        _refuse(given | columns | {"ratings": ratings}, "agents or files, not for a folder")
        swept = skill_of_sweep.measure(os.path.expanduser(folders[0]), as_json)  # noqa: PTH111
        if file:
            output.save_figure(swept.plot("skill_index"), file)
        return
    if scenario := next(
        (each for each in sources if each.endswith(".toml") and "=" not in each), None
    ):
        raise InputError(
            f"{scenario} is a scenario. Play it with `pokerlab run` and `--out FOLDER`, "
            "and give that folder."
        )
    if len(sources) == 2 and not any(map(_is_table, sources)):
        _refuse(columns | {"ratings": ratings}, "a file of results, not for two agents")
        settings = match(seed=seed, workers=workers, players=players, **sizes)
        found = skill_of_agents.measure(sources, settings, as_json)
        games: list[tuple[str, Any]] = [(" against ".join(found.duel.kinds), found.curve)]
        size, seed = found.players, found.duel.seed
    else:
        if absent := next((each for each in sources if not _is_table(each)), None):
            raise InputError(
                f"{absent!r} is no file of results. Give such files, two agents, "
                "or one results folder."
            )
        _refuse(match(**sizes), "two agents, not for a file of results")
        if file is None and (seed is not None or workers is not None):
            output.note("Note: nothing is played without --figure, so no seed or worker is used.")
        seed_or_new(seed), worker_count(workers)  # A bad one is refused before the fit.
        settings = columns if players is None else columns | {"players": players}
        results = skill_of_files.measure(sources, settings, ratings, as_json)
        games, size = [(each.name, each.win_rate) for each in results], results[0].knockout

    if file:
        output.save_figure(beside_poker(games, size, seed, workers), file)


def _is_results_folder(source: str) -> bool:
    """Whether `source` has a manifest. Any other folder may just share an agent's name."""
    return os.path.isfile(f"{os.path.expanduser(source)}/manifest.json")  # noqa: PTH111, PTH113


def _is_table(source: str) -> bool:
    """Whether `source` names a file of results, and not an agent such as `a.py:b:table=c.csv`."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111, as Path's raises for an unknown user
    if os.path.exists(path) and not path.is_dir():  # noqa: PTH110, as Path's raises for a long name
        return path.suffix != ".py"
    return path.suffix.lower() in _TABLE_SUFFIXES and "=" not in source


def _refuse(settings: dict[str, Any], purpose: str) -> None:
    if given := [name for name, value in settings.items() if value is not None]:
        raise InputError(f"{given[0]} is a setting for {purpose}.")
