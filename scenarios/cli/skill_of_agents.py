"""`pokerlab skill A B`"""

from typing import TYPE_CHECKING, Any

from pokerlab.scenarios.cli import output

if TYPE_CHECKING:
    from pokerlab.scenarios.skill_or_luck.knockouts import Knockouts
    from pokerlab.scenarios.skill_or_luck.prediction import Prediction


def measure(agents: list[str], settings: dict[str, Any], as_json: bool) -> "Prediction | Knockouts":
    from pokerlab.scenarios.parallel.progress import progress_bar
    from pokerlab.scenarios.skill_or_luck.prediction import compare

    with progress_bar("Playing") as progress:
        result = compare(*agents, progress=progress, **settings)
    if as_json:
        output.print_json(_as_json(result))
    else:
        _show(result)
    if "phh" in settings:
        output.note(f"Wrote the hands to {settings['phh']}.")
    return result


def _as_json(result: "Prediction | Knockouts") -> dict[str, Any]:
    from pokerlab.scenarios.measures.statistics import proportion

    duel, index, final = result.duel, result.skill_index, result.skill_index_by_final_kind
    goes_on = getattr(result, "goes_on", proportion(duel.winners[duel.kinds[0]], duel.matches))
    return {
        "kinds": duel.kinds,
        "seed": duel.seed,
        "matches": duel.matches,
        "hand_limit_matches": duel.hand_limit_matches,
        "win_rate": duel.win_rate.value,
        "win_rate_interval": duel.win_rate.interval,
        "goes_on": goes_on.value,
        "goes_on_interval": goes_on.interval,
        "knockout": result.players,
        "skill_index": index.value,
        "interval": index.interval,
        "skill_index_by_final_kind": final.value,
        "interval_by_final_kind": final.interval,
        "tournaments": getattr(result, "tournaments", 0),
    }


def _show(result: "Prediction | Knockouts") -> None:
    duel, index, final = result.duel, result.skill_index, result.skill_index_by_final_kind
    first, second = duel.kinds
    rows = [(f"{first} wins", f"{duel.win_rate:.2%}")]
    rows += [(f"skill index, in a knockout of {result.players:,}", f"{index:z.3f}")]
    if final != index:
        rows += [("by the champion's final kind, as Javarone counts", f"{final:z.3f}")]
    played = f"{duel.matches:,} matches"
    if tournaments := getattr(result, "tournaments", 0):
        played += f" and {tournaments:,} tournaments"
    output.say(f"{first} against {second}: {played}, seed {duel.seed}", "bold")
    output.table(["", "[95% interval]"], rows)
    scale = "The index is 0 for pure luck, and 1 for pure skill."
    if tournaments:
        scale += " It is measured from the tournaments, and --tournaments plays more."
    if index.low <= 0 <= index.high:
        output.say(f"\nThese matches do not tell the two apart. {scale}")
    elif index.value > 0:
        output.say(f"\nA knockout rewards {first} over {second}. {scale}")
    else:
        output.say(f"\nA knockout rewards {second} over {first}, so the index is negative. {scale}")
    output.say_stopped(duel.hand_limit_matches)
