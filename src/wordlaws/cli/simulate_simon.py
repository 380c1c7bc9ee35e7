"""`wordlaws simulate simon`."""

from typing import Annotated

from cyclopts import Parameter

import wordlaws as wl
from wordlaws.cli.output import DEFAULT_OUTPUT, Output
from wordlaws.cli.shared import DEFAULT_RUNNING, Running

_SEVERAL = Parameter(consume_multiple=True)


def simon(
    *,
    alpha: Annotated[tuple[float, ...], _SEVERAL] = (0.025, 0.05, 0.10, 0.15, 0.20, 0.25),
    start: Annotated[tuple[int, ...], _SEVERAL] = (100, 10),
    steps: int = 10_000,
    samples: int = 20,
    running: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """
    Parameters
    ----------
    alpha
        Rates of new words.
    start
        Numbers of starting words.
    steps
        Tokens added after the starting words.
    samples
        Samples at each setting.
    """
    deliver = output.prepare()
    deliver(wl.sweep_simon(alphas=alpha, starts=start, steps=steps, samples=samples, **running.keywords()))
