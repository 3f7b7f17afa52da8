import ast
import graphlib
from pathlib import Path

import plainwhy

PACKAGE_DIRECTORY = Path(plainwhy.__file__).parent


def test_exported_names_resolve_and_errors_share_base_class():
    exported = {name: getattr(plainwhy, name) for name in plainwhy.__all__}
    assert {"Explainer", "Result", "SetAsideRow", "StoryVerdict", "Usage", "DataError"} <= exported.keys()
    assert all(issubclass(value, plainwhy.PlainwhyError) for name, value in exported.items() if name.endswith("Error"))


def test_only_entry_points_print():
    printing_packages = {
        path.relative_to(PACKAGE_DIRECTORY).parts[0]
        for path in PACKAGE_DIRECTORY.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("print", "console.print", "typer.echo")
    }
    assert printing_packages == {"cli", "console.py"}


def test_modules_have_no_import_cycle():
    """Imports inside functions count too, because deferring an import only hides a cycle."""
    paths = {
        ".".join(path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE_DIRECTORY.rglob("*.py")
    }
    graph = {
        module: {
            submodule if (submodule := f"{node.module}.{alias.name}") in paths else node.module
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        for module, path in paths.items()
    }
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= paths.keys()
