"""Where a command's result goes."""

import os
import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

import wordlaws as wl
from wordlaws.errors import InputError, check_choice

if TYPE_CHECKING:
    from wordlaws.results import Result

ARGUMENTS: ContextVar[Sequence[str]] = ContextVar("arguments", default=())
"""The words of the command line that is running."""

Savers = dict[str, Callable[[Path], None]]


def refuse_overwriting(targets: Iterable[Path], inputs: Collection[str | Path | None]) -> None:
    """Refuse a target that is a folder, or one of the inputs under any name."""
    for target in targets:
        if target.is_dir():
            raise InputError(f"{target}: is a folder; name a file to write")
        for source in filter(None, inputs):
            with suppress(OSError):
                if os.path.samestat(target.stat(), os.fstat(0) if source == "-" else Path(source).stat()):
                    raise InputError(f"{target}: is also an input; write to another name")


def _command_line() -> str:
    """The running command, less the folders in its paths, which readers of a report should not see."""

    def without_folder(word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        is_path = os.sep in value and (os.path.lexists(value) or value.lower().endswith(".html"))
        return option + equals + (Path(value).name if is_path else value)

    return shlex.join(["wordlaws", *map(without_folder, ARGUMENTS.get())])


@Parameter(name="*", group=Group("Output", sort_key=3))
@dataclass(frozen=True, kw_only=True)
class Output:
    """What is printed and written.

    Parameters
    ----------
    output
        A file to write, by extension: .html report, .json, .xlsx with every table, .csv, .tsv or
        .parquet with the main table, or .svg, .pdf or .png with every figure. May be repeated.
    figures
        A folder for each figure as SVG, PDF and PNG, with its data as CSV.
    json
        Print JSON alone, in place of the tables.
    """

    output: Annotated[tuple[Path, ...], Parameter(alias="-o", consume_multiple=False)] = ()
    figures: Path | None = None
    json: bool = False

    def prepare(self, *inputs: str | Path | None, more_suffixes: Collection[str] = ()) -> Callable[..., None]:
        """Check the targets before any work is done, and return `deliver(result, savers=None)`.

        `savers` maps each of `more_suffixes`, and any usual suffix that it overrides, to its writer.
        """
        from wordlaws.report.output import RESULT_SUFFIXES

        for target in self.output:
            check_choice(
                f"{target}: the extension", target.suffix.lower(), (*more_suffixes, *RESULT_SUFFIXES)
            )
        refuse_overwriting(self.output, inputs)
        return partial(self._deliver, inputs)

    def _deliver(
        self, inputs: Collection[str | Path | None], result: "Result", savers: Savers | None = None
    ) -> None:
        from wordlaws.cli.terminal import say

        # Files come first, so that a closed pipe cannot lose them; the result is printed even if they fail.
        try:
            for target in self.output:
                usual = partial(wl.save, result, command=_command_line())
                (savers or {}).get(target.suffix.lower(), usual)(target)
                say(f"Wrote {target}")
            if self.figures:
                figures = wl.plot(result)
                refuse_overwriting(figures.files(self.figures), inputs)
                figures.save_each(self.figures)
                say(f"Wrote {len(figures)} figures to {self.figures}")
        finally:
            print(result.to_json() if self.json else result)


DEFAULT_OUTPUT = Output()
