"""Serve calls of one function, as protocol.go describes."""

from __future__ import annotations

import functools
import importlib.util
import inspect
import io
import os
import random
import site
import struct
import sys
import sysconfig
import traceback
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

try:
    import numpy as np
except ImportError as error:
    sys.exit(f"{sys.executable} cannot import NumPy: {error}")

FOLDER = os.getcwd()


class Unfit(Exception):
    """The function takes other arguments, or returned something that is not numbers."""


class Line:
    """The protocol's own copies of the streams, so that the function can neither swallow a signal nor capture a reply."""

    def __init__(self, mark: str) -> None:
        self.mark, self.signals, self.replies = mark, open(os.dup(0), "rb"), open(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def reply(self, word: str, *items: str) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        self.replies.write(("\t".join((self.mark + word, *items)) + "\n").encode(errors="replace"))
        self.replies.flush()


class Watch:
    """Reports the files that the function uses, and the code whose files Python cannot see."""

    # Their compiled parts open no file but through Python.
    TRANSPARENT = frozenset({"numpy", "scipy"})
    STANDARD_FOLDERS = frozenset({"lib-dynload", "DLLs"})
    PROGRAMS = frozenset({"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile"})

    def __init__(self, line: Line) -> None:
        self.mark, self.descriptor = line.mark, line.replies.fileno()
        self.reported: set[tuple[str, str]] = set()

    def start(self) -> None:
        standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
        for folder in (*standard, *site.getsitepackages(), site.getusersitepackages()):
            self.report_path("exempt", folder)
        for name in ("stat", "lstat", "access"):  # os.path.exists, glob and their like call these
            self.wrap(os, name, "sought")
        for name in ("stat", "lstat"):
            self.wrap(os, name, "sized")
        self.wrap(os.path, "getsize", "read")
        sys.addaudithook(self.audit)

    def wrap(self, module: ModuleType, name: str, word: str) -> None:
        """Make a function that raises no audit event report its path."""
        function: Callable[..., object] = getattr(module, name)

        @functools.wraps(function)
        def watched(*arguments: object, **options: object) -> object:
            self.report_path(word, arguments[0] if arguments else options.get("path"))
            return function(*arguments, **options)

        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if function in able:
                able.add(watched)
        setattr(module, name, watched)

    def report(self, word: str, text: str) -> None:
        if (word, text) not in self.reported:
            self.reported.add((word, text))
            os.write(self.descriptor, f"{self.mark}file\t{word}\t{os.fsencode(text).hex()}\n".encode())

    def report_path(self, word: str, path: object) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            name = os.fsdecode(path)
            self.report(word, name if os.path.isabs(name) else os.path.join(os.getcwd(), name))

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self.opened(arguments[0], arguments[2])
        elif event in ("os.listdir", "os.scandir"):
            if "importlib" not in sys._getframe(1).f_globals.get("__name__", ""):  # Any new file beside the script would count.
                self.report_path("listed", arguments[0] or ".")
        elif event in ("tempfile.mkstemp", "tempfile.mkdtemp"):
            self.report_path("exempt", arguments[0])
        elif event == "sqlite3.connect":
            database = os.fsdecode(arguments[0]).removeprefix("file:").partition("?")[0]
            self.report_path("read", database)
            self.report("unseen", "uses SQLite")  # for attached databases and the journal
        elif event == "import":
            self.imported(arguments[0], arguments[1])
        elif event == "ctypes.dlopen" and arguments[0]:
            self.report_path("read", arguments[0])
            self.report("unseen", "loads compiled code through ctypes")
        elif event == "socket.connect":
            self.report("unseen", "uses the network")
        elif event in self.PROGRAMS:
            self.report("unseen", "starts another program")

    def opened(self, path: object, flags: int) -> None:
        if isinstance(path, str) and path.endswith(".pyc") and "__pycache__" in path:  # The source may go unread.
            folder, name = os.path.split(path)
            path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
        self.report_path("wrote" if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) else "read", path)

    def imported(self, module: str, compiled_file: str | None) -> None:
        package = module.partition(".")[0]
        if module.startswith("multiprocessing.popen_") and module != "multiprocessing.popen_fork":  # A fork goes on reporting.
            self.report("unseen", "starts another program")
        elif compiled_file and package not in self.TRANSPARENT:
            if os.path.basename(os.path.dirname(compiled_file)) not in self.STANDARD_FOLDERS:
                self.report_path("read", compiled_file)
                self.report("unseen", f"loads the compiled code of {package}")


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def read_argument(call: io.BufferedReader) -> tuple[str, Any]:
    kind, rows, columns, name_bytes, text_bytes = struct.unpack("5i", call.read(20))
    name, text = call.read(name_bytes).decode(), call.read(text_bytes).decode()
    numbers = np.empty(rows * columns)
    call.readinto(numbers.data)
    by_kind: list[Callable[[], Any]] = [
        lambda: int(numbers[0]),
        lambda: float(numbers[0]),
        lambda: bool(numbers[0]),
        lambda: text,
        lambda: [int(number) for number in numbers],
        numbers.tolist,
        lambda: numbers.reshape(columns, rows).T,
    ]
    return name, by_kind[kind]()


def spell(value: object, most_axes: int, what: str) -> list[str]:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise Unfit(f"{what} is {value!r:.60}, which is not made of real numbers")
    if array.ndim > most_axes:
        wanted = "a number or a vector" if most_axes else "one number"
        raise Unfit(f"{what} has the shape {array.shape}, and must be {wanted}")
    return list(map(repr, (array + 0).ravel().tolist()))  # Adding 0 makes numbers of True and False.


def items(answer: object) -> list[str]:
    if isinstance(answer, Mapping):
        return [f"{one_line(name)}={spell(value, 0, f'the field {name!r}')[0]}" for name, value in answer.items()]
    return spell(answer, 1, "its answer")


def load(script: str) -> ModuleType:
    name = os.path.splitext(script)[0]
    spec = importlib.util.spec_from_file_location(name, os.path.join(FOLDER, script))
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def apply(function: Callable[..., object], arguments: list[tuple[str, Any]]) -> object:
    unnamed, named = [value for name, value in arguments if not name], {name: value for name, value in arguments if name}
    is_estimator = isinstance(unnamed[0], np.ndarray)
    try:
        answer = function(*unnamed, **named)
    except TypeError as error:
        if not inspect.isfunction(function) or len(traceback.extract_tb(error.__traceback__)) > 1:
            raise
        given = ["X", "Y"] if is_estimator else ["seed", *(f"{name}={value!r}" for name, value in named.items())]
        name = function.__name__
        raise Unfit(f"it is called as {name}({', '.join(given)}), but defined as {name}{inspect.signature(function)}") from error
    if is_estimator and isinstance(answer, Mapping):
        raise Unfit("its answer is a dict, and must be a vector of row numbers")
    return answer


def serve(line: Line, calls: str, function: Callable[..., object]) -> None:
    line.reply("ready")
    while line.signals.read(1):
        with open(calls, "rb") as call:
            seed, count = struct.unpack("2i", call.read(8))
            arguments = [read_argument(call) for _ in range(count)]
        seed_generators(seed)
        line.reply("answer", *items(apply(function, arguments)))


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def explain(error: BaseException) -> str:
    if isinstance(error, Unfit):
        return str(error)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(FOLDER + os.sep)]
    own = [frame for frame in own if frame.filename != __file__ and "site-packages" not in frame.filename]
    place = f" ({os.path.relpath(own[-1].filename, FOLDER)}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def main() -> None:
    mark, calls, script, name = sys.argv[1:]
    line = Line(mark)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    sys.argv = [script]
    sys.dont_write_bytecode = True  # Python would trust its bytecode after an edit within the same second.
    sys.path.insert(0, FOLDER)
    try:
        seed_generators(0)
        Watch(line).start()
        serve(line, calls, getattr(load(script), name))
    except BaseException as error:
        line.reply("error", one_line(explain(error)))


if __name__ == "__main__":  # multiprocessing imports this file again.
    main()
