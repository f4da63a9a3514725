"""Lets a user's file import the modules beside it, at its top or inside a function.

`sys.path` cannot serve: two folders may each have a util.py, as a study and a results folder's copy
of it do, and a worker on another machine may have neither. So each file has its own
`LocalImports`, which holds their source and is in force only while that file's code imports.
"""

import ast
import importlib.util
import sys
import threading
import types
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import NamedTuple

import cloudpickle

from pokerlab.abm.kinds.data_files import is_installed

IMPORTING = threading.RLock()
_GLOBAL = "__local_imports__"


class Source(NamedTuple):
    path: Path  # a folder, for a package without __init__.py
    content: bytes | None


class LocalImports:
    """Finds and loads the modules beside one file. Inside its `with` block they come first."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.folder = path.parent
        self.sources: dict[str, Source] = {}
        self.modules: dict[str, types.ModuleType] = {}  # those that have been imported
        self._hidden: list[dict[str, types.ModuleType]] = []
        self._gather(content, "")

    def run(self, module: types.ModuleType, content: bytes) -> None:
        """Runs a module's code, with each import of a local module put inside this context."""
        tree = ast.parse(content, str(module.__file__))
        wrapper = _Wrapper(self, module.__package__ or "")
        ast.fix_missing_locations(wrapper.visit(tree))
        if wrapper.has_wrapped:
            vars(module)[_GLOBAL] = self
        exec(compile(tree, str(module.__file__), "exec", dont_inherit=True), vars(module))

    def __enter__(self) -> None:
        IMPORTING.acquire()
        present = {name: sys.modules[name] for name in self.sources if name in sys.modules}
        self._hidden.append({n: m for n, m in present.items() if not self._is_own(n, m)})
        for name in self._hidden[-1]:
            del sys.modules[name]
        sys.modules.update(self.modules)
        sys.meta_path = [self, *sys.meta_path]  # A new list, as another thread may be reading it.

    def __exit__(self, *error: object) -> None:
        finders = list(sys.meta_path)
        finders.remove(self)
        sys.meta_path = finders
        for name in self.sources.keys() & sys.modules.keys() - self.modules.keys():
            if getattr(sys.modules[name], "__loader__", None) is self:
                self.modules[name] = sys.modules[name]
        sys.modules.update(self._hidden.pop())
        IMPORTING.release()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        file, content = self.sources[name]
        spec = ModuleSpec(name, self, origin=str(file))  # type: ignore[arg-type]
        spec.has_location = content is not None
        if content is None or file.name == "__init__.py":
            spec.submodule_search_locations = [str(file if content is None else file.parent)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        cloudpickle.register_pickle_by_value(module)
        if content := self.sources[module.__name__].content:
            self.run(module, content)

    def _is_own(self, name: str, module: types.ModuleType) -> bool:
        """Says whether this is a local module, even one that the user's script has imported."""
        if isinstance(loader := getattr(module, "__loader__", None), LocalImports):
            return loader is self
        return getattr(module, "__file__", None) == str(self.sources[name].path)

    def _gather(self, content: bytes, package: str) -> None:
        with suppress(SyntaxError, ValueError):  # It is reported if the module is ever imported.
            for node in ast.walk(ast.parse(content)):
                for name in _imported(node, package):
                    self._add(name)

    def _add(self, name: str) -> None:
        parent = name.rpartition(".")[0]
        if name in self.sources or (parent and parent not in self.sources):
            return
        place = self.folder.joinpath(*name.split("."))
        with suppress(OSError):
            files = [f for f in (place / "__init__.py", place.with_suffix(".py")) if f.is_file()]
            if not (files or place.is_dir()) or (not parent and _is_taken(name, bool(files))):
                return
            source = Source(files[0], files[0].read_bytes()) if files else Source(place, None)
            self.sources[name] = source
            self._gather(source.content or b"", name if source.path.stem == "__init__" else parent)


class _Wrapper(ast.NodeTransformer):
    """Puts a `with` block around each import of a local module that is inside a function."""

    def __init__(self, imports: LocalImports, package: str) -> None:
        self._names, self._package = imports.sources.keys(), package
        self._depth, self.has_wrapped = 0, False

    def visit(self, node: ast.AST) -> ast.AST:
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        if is_import and self._depth and self._names & set(_imported(node, self._package)):
            assert isinstance(node, ast.stmt)
            self.has_wrapped = True
            context = ast.withitem(ast.Name(_GLOBAL, ast.Load()))
            return ast.copy_location(ast.With([context], [node]), node)
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        self._depth += is_function
        self.generic_visit(node)
        self._depth -= is_function
        return node


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    """Yields the modules that a statement may import, each after its parents."""
    names = []
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        with suppress(ImportError):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{alias.name}" for alias in node.names]
    for parts in (name.split(".") for name in names):
        yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def _is_taken(name: str, has_code: bool) -> bool:
    """Says whether a name must be left to Python's own import.

    A user's random.py or mesa.py hides no installed module, and a bare folder hides none.
    """
    if name == "pokerlab" or name in sys.stdlib_module_names:
        return True
    spec = None
    with suppress(ValueError):
        spec = importlib.util.find_spec(name)
    if spec is None or isinstance(spec.loader, LocalImports):
        return False
    if spec.origin is None:
        return any(is_installed(Path(each)) for each in spec.submodule_search_locations or ())
    return not has_code or is_installed(Path(spec.origin))
