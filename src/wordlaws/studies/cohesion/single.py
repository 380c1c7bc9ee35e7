"""The cohesion of one text: its overlap, and the controlled growth process calibrated to it."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import Seed
from wordlaws.core.recording import recorded
from wordlaws.core.results import Result, attempt
from wordlaws.core.tables import Table, Term
from wordlaws.laws.interaction import WORDS_PER_UNIT, Calibration, GrowthUnit, NaturalUnit, check_unit
from wordlaws.laws.overlap import Overlap
from wordlaws.measures import (
    Subject,
    of_topic,
    terms_of,
)
from wordlaws.measures.engine import shuffle_count
from wordlaws.readers.given import TextLike
from wordlaws.text import Origin

_UNITS_TRIED = (50, 100, 200, 400, 800, *get_args(NaturalUnit))
_CUTOFFS_TRIED = (1, 2, 3, 5, 10)
_SHUFFLES_PER_VARIANT = 3


class Cohesion(Result, stored_as="cohesion"):
    """Both measures of a text. `overlap` is the sound one; see `Calibration` on `interaction`.

    Attributes:
        overlap_details, calibration: Everything behind each; None if the text is too short.
        sensitivity: The interaction under other units and cutoffs.
    """

    origin: Origin
    words: int
    overlap: Estimate
    overlap_p_value: Estimate
    interaction: Estimate
    overlap_details: Overlap | None
    calibration: Calibration | None
    sensitivity: Table
    settings: dict[str, Any]

    def figures(self) -> dict[str, float]:
        """The numbers of Kim et al.'s tables, and the overlap."""
        own = {name: getattr(self, name) for name in ("interaction", "overlap", "overlap_p_value")}
        return {"words": self.words} | (self.calibration.figures() if self.calibration else {}) | own

    def summary(self) -> list[Table]:
        unit = self.settings["unit"]
        title = f"Cohesion of {self.origin.name} (unit: {unit}{'' if isinstance(unit, str) else ' words'})"
        weakest = [self.overlap_details.weakest()] if self.overlap_details else []
        return [Table.of_estimates(title, self.figures()).explained(cohesion_terms()), *weakest]

    def tables(self) -> dict[str, Table]:
        tables = {"cohesion": self.summary()[0], "sensitivity": self.sensitivity}
        if details := self.overlap_details:
            tables |= {"decay": details.decay, "profile": details.profile}
        return tables


def cohesion_terms() -> dict[str, Term]:
    """What the names in a table of cohesion stand for."""
    p_value = Term("p-value of overlap", "The share of random sentence orders whose overlap is at least as large.")
    return terms_of(of_topic("size", "cohesion", "interaction"), by_key=True) | {"overlap_p_value": p_value}


def _sensitivity(subject: Subject) -> Table:
    words, settings = subject.text.in_scheme("particles").words(), subject.settings
    settings = replace(
        settings, shuffles=min(shuffle_count(subject), _SHUFFLES_PER_VARIANT), intervals=False, workers=1
    )
    variants = [("unit", replace(settings, unit=other)) for other in _UNITS_TRIED]
    variants += [("cutoff", replace(settings, cutoff=other)) for other in _CUTOFFS_TRIED]
    rows = []
    for varied, its in variants:
        if found := attempt(partial(Calibration.of, Subject(words, its)), varied, {}):
            setting = {"varied": varied, "unit": str(its.unit), "cutoff": found.cutoff}
            c = found.interaction
            rows.append(setting | {"interaction": c, "shuffled": c.shuffled, "squared": found.interaction_squared})
    return Table.from_rows("Interaction under other units and cutoffs", rows)


@recorded
def cohesion(
    text: TextLike,
    *,
    unit: GrowthUnit = WORDS_PER_UNIT,
    cutoff: int | None = None,
    shuffles: int = 200,
    replicates: int = 1000,
    sensitivity: bool = True,
    rng: Seed = 0,
    workers: int | None = None,
) -> Cohesion:
    """Measure a text's overlap and its implied interaction. What it is too short for is missing.

    Args:
        unit: The calibration's step: a number of words, "sentence", "paragraph" or "page".
        cutoff: The smallest count of the words that the calibration follows; by default the fitted xmin.
        shuffles: Shuffles behind the baselines and the p-value.
        replicates: 0 leaves out the intervals.
        sensitivity: Also calibrate under other units and cutoffs.
    """
    check_unit(unit)
    options = {"unit": unit, "cutoff": cutoff, "shuffles": shuffles}
    subject = Subject.of(text, **options, replicates=replicates, intervals=bool(replicates), rng=rng, workers=workers)
    missing: dict[str, str] = {}
    details = attempt(lambda: Overlap.of(subject), "overlap", missing)
    calibration = attempt(lambda: Calibration.of(subject), "interaction", missing)
    return Cohesion(
        origin=subject.text.origin,
        words=int(subject.lengths()[0]),
        overlap=details.overlap if details else Estimate.absent(missing["overlap"]),
        overlap_p_value=details.p_value if details else Estimate.absent(missing["overlap"]),
        interaction=calibration.interaction if calibration else Estimate.absent(missing["interaction"]),
        overlap_details=details,
        calibration=calibration,
        sensitivity=_sensitivity(subject) if sensitivity else Table("Not asked for", {}),
        settings=options | {"replicates": replicates, "seed": subject.settings.seed},
    )
