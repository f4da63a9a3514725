"""`pokerlab skill A B`"""

from typing import TYPE_CHECKING, Any

from pokerlab.scenarios.cli import output

if TYPE_CHECKING:
    from pokerlab.scenarios.skill_or_luck.prediction import Prediction


def measure(agents: list[str], settings: dict[str, Any], as_json: bool) -> "Prediction":
    from pokerlab.scenarios.parallel.progress import progress_bar
    from pokerlab.scenarios.skill_or_luck.prediction import predict

    with progress_bar("Matches") as progress:
        result = predict(*agents, progress=progress, **settings)
    if as_json:
        output.print_json(_as_json(result))
    else:
        _show(result)
    if "phh" in settings:
        output.note(f"Wrote the hands to {settings['phh']}.")
    return result


def _as_json(result: "Prediction") -> dict[str, Any]:
    duel, index = result.duel, result.skill_index
    return {
        "kinds": duel.kinds,
        "seed": duel.seed,
        "matches": duel.matches,
        "hand_limit_matches": duel.hand_limit_matches,
        "win_rate": duel.win_rate.value,
        "win_rate_interval": duel.win_rate.interval,
        "goes_on": result.goes_on.value,
        "goes_on_interval": result.goes_on.interval,
        "knockout": result.players,
        "skill_index": index.value,
        "interval": index.interval,
    }


def _show(result: "Prediction") -> None:
    duel, index = result.duel, result.skill_index
    first, second = duel.kinds
    rows = [(f"{first} wins", f"{duel.win_rate:.2%}")]
    if result.goes_on != duel.win_rate:
        rows += [(f"the winner is {first} after any tilt", f"{result.goes_on:.2%}")]
    rows += [(f"skill index, in a knockout of {result.players:,}", f"{index:z.3f}")]
    output.say(f"{first} against {second}: {duel.matches:,} matches, seed {duel.seed}", "bold")
    output.table(["", "[95% interval]"], rows)
    scale = "The index is 0 for pure luck, and 1 for pure skill."
    if result.goes_on.low <= 0.5 <= result.goes_on.high:
        output.say(f"\nThese matches do not tell the two apart. {scale}")
    elif index.value > 0:
        output.say(f"\nA knockout rewards {first} over {second}. {scale}")
    else:
        output.say(f"\nA knockout rewards {second} over {first}, so the index is negative. {scale}")
    if duel.hand_limit_matches:
        output.say(f"{duel.hand_limit_matches:,} matches were stopped after 1,000,000 hands.")
