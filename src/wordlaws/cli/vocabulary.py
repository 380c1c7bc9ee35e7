"""`wordlaws vocabulary`."""

import os
from typing import Annotated

from cyclopts import Parameter

import wordlaws as wl
from wordlaws.cli.output import DEFAULT_OUTPUT, Output
from wordlaws.cli.shared import DEFAULT_READING, DEFAULT_RUNNING, File, Reading, Running, announce


def vocabulary(
    files: Annotated[list[File], Parameter(metavar="FILE")],
    /,
    *,
    words: float | None = None,
    coverage: float | None = None,
    spectrum: bool = False,
    reading: Reading = DEFAULT_READING,
    running: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """
    Parameters
    ----------
    files
        Documents, folders of them or frequency lists, which are joined; or one spectrum; or - for standard input.
    words
        The whole length to forecast for, such as 500000 or 1e6. By default, twice the text's.
    coverage
        Find the length at which this share of the running words is known, such as 0.98. By default, a round
        share that is within reach.
    spectrum
        The file gives the number of words that have each frequency. A name that ends in .spc says so too, as
        do the headings m and Vm.
    """
    from wordlaws.readers.tables.spectrum import is_spectrum_file, read_spectrum

    def read(file: File) -> wl.Text:
        if not (spectrum or is_spectrum_file(file)):
            return reading.read(file, running)
        if reading != Reading(encoding=reading.encoding):
            raise wl.InputError(f"{file}: a spectrum names no words, so of the reading options only --encoding applies")
        text = read_spectrum(file, encoding=reading.encoding)
        announce(text.origin)
        return text

    deliver = output.prepare(*files, reading.stop_words)
    given: wl.Corpus | list[wl.Text]
    if any(map(os.path.isdir, files)):
        given = reading.read_corpus(files, running)
        output.announce(given.notes)
    else:
        given = list(map(read, files))
    deliver(wl.forecast_vocabulary(given, words=words, coverage=coverage, **running.keywords()))
