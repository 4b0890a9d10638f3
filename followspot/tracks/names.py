"""Targets' names, which are the user's own text."""

import re
import unicodedata

from followspot.errors import InputError
from followspot.tracks.table import Table

MAX_LENGTH = 100
FORMULA = re.compile(r"'*[-+=@]")  # a spreadsheet would run it


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(name) > MAX_LENGTH:
        raise InputError(f"a name has {len(name)} characters, and the limit is {MAX_LENGTH}")
    if any(unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" for c in name):
        raise InputError(f"the name {name!r} holds a control character")
    return name


def as_cell(name: str) -> str:
    """A CSV cell that a spreadsheet shows as text."""
    name = f"'{name}" if FORMULA.match(name) else name
    return '"{}"'.format(name.replace('"', '""')) if re.search(r'[",;]', name) else name


def names_in(table: Table) -> list[str]:
    """Each row's, which may be blank."""
    cells = table.texts("name") if table.has("name") else [""] * len(table)
    names = {c: checked_name(c.removeprefix("'") if FORMULA.match(c) else c) for c in set(cells)}
    return [names[cell] for cell in cells]


def read_targets(table: Table) -> tuple[list[int], dict[int, str]]:
    """Each row's target, and their names. Without a column of targets, each name is one."""
    row_names, names = names_in(table), dict[int, str]()
    if table.has("target"):
        targets = table.whole_numbers("target").tolist()
    else:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(row_names))}
        if "" in numbers and len(numbers) > 1:
            raise table.error(row_names.index(""), "it has neither a target nor a name")
        targets = [numbers[name] for name in row_names]
    for index, (target, name) in enumerate(zip(targets, row_names, strict=True)):
        if name and names.setdefault(target, name) != name:
            raise table.error(index, f"target {target} is both {names[target]!r} and {name!r}")
    return targets, names
