"""`wordlaws report`."""

from pathlib import Path

import wordlaws as wl
from wordlaws.cli.output import DEFAULT_OUTPUT, Output


def report(file: Path, /, *, output: Output = DEFAULT_OUTPUT) -> None:
    """
    Parameters
    ----------
    file
        A result as JSON. Its page shows the command that made it. One that -o wrote gives its whole page; one from
        --json or from release 0.1 gives a page of its values.
    """
    deliver = output.prepare(file)
    deliver(wl.reopen(file))
