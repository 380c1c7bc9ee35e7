"""`wordlaws simulate controlled-growth`."""

from typing import Annotated

from cyclopts import Parameter

import wordlaws as wl
from wordlaws.cli.output import DEFAULT_OUTPUT, Output
from wordlaws.cli.shared import DEFAULT_RUNNING, Running


def controlled_growth(
    *,
    b: float = 0.2,
    update_rate: float = 1.0,
    production_rate: float = 0.25,
    interaction: Annotated[tuple[float, ...], Parameter(consume_multiple=True)] = (0.0, 0.1),
    size: int = 100_000,
    samples: int = 20,
    running: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """
    Parameters
    ----------
    b
        The share by which an element grows.
    update_rate
        λ, the rate at which each element grows.
    production_rate
        r, the rate of new elements for each existing one.
    interaction
        Values of c, the share of the mean size that is added at each growth.
    size
        The number of elements at which a run ends.
    samples
        Samples for each value of c.
    """
    deliver = output.prepare()
    model = wl.models.ControlledGrowth(b=b, update_rate=update_rate, production_rate=production_rate)
    deliver(
        wl.sweep_controlled_growth(model, interactions=interaction, size=size, samples=samples, **running.keywords())
    )
