"""`wordlaws simulate directed-fitness`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wordlaws as wl
from wordlaws.cli.output import DEFAULT_OUTPUT, Output, Savers
from wordlaws.cli.shared import DEFAULT_RUNNING, File, Running
from wordlaws.cli.terminal import say
from wordlaws.errors import InputError

if TYPE_CHECKING:
    from wordlaws.studies.compounds_profile import NetworkProfile

GRAPH_SUFFIXES = (".graphml", ".gexf", ".edgelist", ".ncol")
_MEAN_DEGREE = 10.0


def graph_savers(profile: "NetworkProfile | None") -> Savers:
    """The writers of a measured network, by extension."""

    def save(path: Path) -> None:
        if profile is None:
            raise InputError(f"{path}: the sample has no edge to write; raise the mean degree or c")
        profile.network.save(path)

    return dict.fromkeys(GRAPH_SUFFIXES, save)


def parsed_out_ratios(given: str | None) -> Any:
    """What --out-ratios stands for: a law's name, one number, or the numbers of a file."""
    from wordlaws.readers.weights import read_weights

    if given in (None, "parabolic", "uniform"):
        return given
    with suppress(ValueError):
        return float(given)
    if not Path(given).exists():
        raise InputError(f"--out-ratios takes parabolic, uniform, a number or a file, and {given} is none")
    return read_weights(given)[0]


def directed_fitness(
    weights: File | None = None,
    /,
    *,
    mean_degree: float | None = None,
    c: float | None = None,
    out_ratios: str | None = None,
    samples: int = 100,
    nodes: int = 10_000,
    exponent: float = 2.5,
    column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    running: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """
    Parameters
    ----------
    weights
        A column of positive numbers, or a table of labels with numbers; - for standard input. By default
        the weights follow a power law. To export one sample, give -o a .graphml, .gexf, .edgelist or
        .ncol file.
    mean_degree
        What c is calibrated to; 10 by default.
    c
        The coefficient in min(1, c·x·y), in place of a mean degree.
    out_ratios
        parabolic, uniform, one number, or a file of ratios laid out like the weights. By default, both
        parabolic and uniform.
    samples
        Networks in each ensemble.
    nodes
        Without a file: the number of weights.
    exponent
        Without a file: the exponent of the weights' density.
    column
        The column of weights, by heading or by number from 1.
    sheet
        The sheet of a workbook.
    encoding
        The file's character encoding. By default it is detected.
    """
    from wordlaws.models.fitness import power_law_weights
    from wordlaws.readers.weights import read_weights

    deliver = output.prepare(weights, out_ratios, more_suffixes=GRAPH_SUFFIXES)
    if weights is None:
        values: Any = power_law_weights(nodes, exponent=exponent)
    else:
        values, notes = read_weights(weights, column=column, sheet=sheet, encoding=encoding)
        for note in notes:
            say(note)
    study = wl.study_fitness(
        values,
        mean_degree=_MEAN_DEGREE if mean_degree is None and c is None else mean_degree,
        c=c,
        out_ratios=parsed_out_ratios(out_ratios),
        samples=samples,
        **running.keywords(),
    )
    deliver(study, graph_savers(study.sample))
