"""A user's own tracker, named as `file.py:Class`."""

import hashlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.networks.weights_file import file_digest
from followspot.tracking.frames import Image
from followspot.tracking.options import Whole, check_option, check_options
from followspot.tracking.tracker import Estimate, Tracker


@dataclass(frozen=True)
class OwnClass:
    """A subclass of `Tracker`, or any class with `init(frame, box)` and `update(frame)`."""

    file: Path
    name: str

    @classmethod
    def parse(cls, text: object) -> "OwnClass | None":
        if match := re.fullmatch(r"(.+\.py):(\w+)", str(text)):
            return cls(Path(match[1]).expanduser(), match[2])
        return None

    def maker(self, **options: Any) -> Callable[[], Tracker]:
        """The constructor gets `load`'s own options, such as `device`, only if it names them."""
        kind = self._class()
        parameters = _parameters(kind)
        named = {parameter.name for parameter in parameters}
        if "threads" not in named or options.get("threads") is None:
            options.pop("threads", None)
        if "device" not in named and options.get("device") == "cpu":
            del options["device"]
        seed = None if "seed" in named else options.pop("seed", None)
        check_option("seed", seed, Whole | None)
        check_options(options, parameters)
        return partial(_make, kind, options, seed)

    def identity(self, options: dict[str, Any]) -> dict[str, Any]:
        """Changes with the file, the neighbours that it imports, and the files it is given."""
        self._class()
        folder, files = self.file.resolve().parent, {self.file.resolve()}
        for name, module in list(sys.modules.items()):
            package, source = (
                name.partition(".")[0],
                getattr(module, "__dict__", {}).get("__file__"),
            )
            beside = f"{folder / package}.py", f"{folder / package}{os.sep}"
            if package != "followspot" and str(source).startswith(beside):
                files.add(Path(str(source)))
        given = [value for value in options.values() if isinstance(value, str | os.PathLike)]
        files.update(map(Path, filter(os.path.isfile, given)))
        return {"class": self.name, "files": sorted(map(file_digest, files))}

    def _class(self) -> type:
        kind = getattr(self._module(), self.name, None)
        if not isinstance(kind, type):
            raise InputError(f"{self.file} has no class {self.name}")
        if inspect.isabstract(kind):
            lacking = " and ".join(sorted(vars(kind)["__abstractmethods__"]))
            raise InputError(f"{self.name} in {self.file} must define {lacking}")
        if not (hasattr(kind, "init") and hasattr(kind, "update")):
            raise InputError(f"{self.name} in {self.file} must define init and update")
        return kind

    def _module(self) -> ModuleType:
        """Runs the file once, and again after it is edited. It can import the modules beside it."""
        path = self.file.resolve()
        try:
            source = path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {self.file}: {error.strerror}") from None
        name = f"followspot_own_{hashlib.sha256(os.fsencode(path) + source).hexdigest()[:12]}"
        if name in sys.modules:
            return sys.modules[name]
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            steps = traceback.extract_tb(error.__traceback__)
            places = [f", line {step.lineno}" for step in steps if step.filename == str(path)]
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise InputError(f"cannot run {self.file}{''.join(places[-1:])}: {cause}") from error
        return module


def _parameters(kind: type) -> list[inspect.Parameter]:
    try:
        signature = inspect.signature(kind, eval_str=True)
    except NameError:  # an annotation that only a type checker can resolve
        signature = inspect.signature(kind)
    return list(signature.parameters.values())


def _make(kind: type, options: dict[str, Any], seed: int | None) -> Tracker:
    built = kind(**options)
    tracker = built if isinstance(built, Tracker) else PlainTracker(built)
    if seed is not None and tracker.seed is not None:
        tracker.seed = seed
    return tracker


class PlainTracker(Tracker):
    """Around an object whose `update` gives a box, `ok, box`, an `Estimate`, or None if lost."""

    def __init__(self, inner: Any) -> None:
        self.inner, self.box = inner, Box(0, 0, 0, 0)

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.box = box
        self.inner.init(frame, box)
        return 0.0

    def step(self, frame: Image) -> Estimate:
        answer = self.inner.update(frame)
        if isinstance(answer, Estimate):
            return answer
        found, box = answer is not None, answer
        if isinstance(answer, tuple) and len(answer) == 2:
            found, box = bool(answer[0]), answer[1]
        if found:
            try:
                self.box = Box(*map(float, box))
            except (TypeError, ValueError):
                name = type(self.inner).__name__
                raise InputError(f"{name}.update gave {answer!r:.60}, not x, y, w, h") from None
        return Estimate(self.box, score=float(found), raw_score=0.0, lost=not found)
