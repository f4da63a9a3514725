"""Makes the model of a stored row anew, and checks that its files are those that were played."""

from contextlib import AbstractContextManager, chdir, nullcontext
from pathlib import Path
from typing import Any

from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.experiment.copies import Copies, changed, digests_in, shown
from pokerlab.scenarios.experiment.folder import Folder
from pokerlab.scenarios.experiment.scenario import Scenario, map_files


def reopen_stored(
    folder: Folder, scenario: Scenario, given: dict[str, Any], more: dict[str, Any], seed: int
) -> Any:
    """Returns the model at its start. `given` has the point's settings, and `more` the caller's."""
    _refuse_changed(folder)
    more = map_files(more, lambda file: str(Path(file).expanduser().resolve()))
    manifest = folder.manifest()
    with _in_working_folder(scenario, folder):
        copies = Copies(scenario, manifest)  # It loads the files of every point.
        model = runs_of(scenario.model).open(given | more, seed)
    if name := changed(manifest, copies.code()) or _other_data(manifest, copies):
        raise InputError(f"{shown(name)} is not the file that the sweep was played with.")
    return model


def _in_working_folder(scenario: Scenario, folder: Folder) -> AbstractContextManager[None]:
    """Changes to the folder's copy of the working folder, if its code reads data from there."""
    manifest = folder.manifest()
    place = manifest.get("working_folder")
    has_data = not all(name.endswith(".py") for name in manifest["files"])
    is_copy = scenario.folder == folder.path.resolve()
    if place and has_data and is_copy and (folder.path / place).is_dir():
        return chdir(folder.path / place)
    return nullcontext()


def _other_data(manifest: dict[str, Any], copies: Copies) -> str | None:
    """Returns a data file that differs from the one that the sweep read, or None.

    Files are matched by base name, because copied code may still give an original's whole path.
    """
    known = digests_in(manifest)
    for file in (file for reads in copies.reads for file in reads.files):
        digests = [each for name, each in known.items() if Path(name).name == file.path.name]
        if digests and file.digest not in digests:
            return str(file.path)
    return None


def _refuse_changed(folder: Folder) -> None:
    manifest = folder.manifest()
    if manifest["rules_version"] != RULES_VERSION:
        raise InputError(
            f"{folder.path} was played under version {manifest['rules_version']} of the rules, so "
            "its seeds mean other tournaments now. Use pokerlab "
            f"{manifest['versions']['pokerlab']}."
        )
    for name, expected in manifest["files"].items():
        if not folder.has_file(name, expected):
            raise InputError(
                f"{folder.path / name} is not the file that the sweep was played with."
            )
