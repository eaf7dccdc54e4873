"""Everything that a program may rely on, a line each. A release may add lines, but drops none."""

import dataclasses
import inspect
import io
import json
from contextlib import redirect_stdout

import click

import phototagger
from phototagger import Library
from phototagger.cli import main
from phototagger.cli.root import root
from phototagger.demo.scenes import write_scenes


def surface(folder):
    scenes = write_scenes(folder / "photos", 70, width=72)
    table, photo = folder / "tags.csv", str([*scenes][-1])
    rows = [f"{path},{';'.join(tags)}\n" for path, tags in scenes.items()]
    table.write_text("".join([*rows[:60], "absent.jpg,sky\n"]), "utf-8")
    (folder / "photos" / "empty.jpg").touch()
    lines = {
        *_commands(root, "phototagger"),
        *_json(folder, table, photo),
        *_records(folder, photo),
    }
    for name in phototagger.__all__:
        lines |= {f"export {name}", *_members(name, getattr(phototagger, name))}
    return lines


def _members(name, thing):
    if not inspect.isclass(thing):
        yield from _signature(name, thing)
        return
    yield from (f"{name} is a {base.__name__}" for base in thing.__mro__[1:])
    if name in ("LCE", "PRCA"):
        yield f"{name} is pickled as {thing.__module__}.{thing.__name__}"
        yield from _signature(name, thing.__init__)
    for member, value in vars(thing).items():
        if isinstance(value, property) and not member.startswith("_"):
            yield f"{name}.{member}"
        elif inspect.isroutine(value) and not member.startswith(("_", "set_fit", "set_transform")):
            yield from _signature(f"{name}.{member}", getattr(thing, member))


def _signature(name, function):
    yield f"{name}()"
    parameters = inspect.signature(function).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{name}() needs only {required}"
    for position, each in enumerate(parameters):
        place = each.kind.name if each.kind != each.POSITIONAL_OR_KEYWORD else position
        default = getattr(each.default, "__name__", repr(each.default))
        yield f"{name}() takes {each.name} at {place}, by default {default}"


def _commands(command, name):
    yield f"command {name}"
    for each in command.params:
        if isinstance(each, click.Argument):
            yield f"command {name} takes {each.name}, {each.nargs} times, required {each.required}"
        for flag in [*each.opts, *each.secondary_opts]:
            yield from [f"command {name} {flag}"] * isinstance(each, click.Option)
            for choice in getattr(each.type, "choices", ()):
                yield f"command {name} {flag} {choice}"
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{name} {inner}")


def _json(folder, table, photo):
    photos = str(folder / "photos")
    for command in [
        ["import", photos, "--tags", str(table), "--descriptor", "classic"],
        *([name] for name in ("list", "tags", "train", "settings", "devices", "write", "check")),
        ["suggest", photo, "--top", "2"],
        ["neighbours", photo, "--rerank"],
        ["review", "coast"],
        *([verb, "sky", photo] for verb in ("accept", "reject", "remove")),
        *([name] for name in ("undo", "redo", "backup", "restore")),
        ["evaluate", "--method", "default"],
        ["bench", "rerank", "--runs", "2"],
        ["export", str(folder / "out.csv")],
        ["keywords", "export", str(folder / "out.txt")],
        ["relocate", photos, photos],
    ]:
        with redirect_stdout(io.StringIO()) as output:
            assert main(["--library", str(folder / "library"), *command, "--json"]) == 0, command
        for line in output.getvalue().splitlines():
            yield from _fields(f"json {command[0]} ", json.loads(line))


def _fields(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield name + key
            if key != "suggested":
                yield from _fields(f"{name}{key}.", inner)
    elif isinstance(value, list):
        for item in value:
            yield from _fields(name, item)


def _records(folder, photo):
    with Library.open(folder / "library") as library:
        survey = library.survey()
        yield from _members("Survey", type(survey))
        results = [
            library.settings,
            library.import_photos(),
            library.photos(),
            library.train(),
            library.suggest(photo, top=2),
            library.neighbours(photo, rerank=True),
            library.review("coast"),
            survey.confident(0),
            library.evaluate(methods=["default"]),
            library.devices(),
            library.accept("written", photo) and library.write(),
            library.check(),
            phototagger.rerank([[0, 1], [1, 0]]),
        ]
    yield from _record_fields([*results, Library.restore(folder / "library")])


def _record_fields(value):
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield f"record {type(value).__name__}.{field.name}"
            yield from _record_fields(getattr(value, field.name))
    elif isinstance(value, list):
        for item in value:
            yield from _record_fields(item)
