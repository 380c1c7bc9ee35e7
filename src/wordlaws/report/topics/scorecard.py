"""The scorecard: models against a text, and one text against another."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from wordlaws import scorecard
from wordlaws.core.estimate import Estimate
from wordlaws.core.tables import format_cell
from wordlaws.measures import terms_of
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section, heading, sections
from wordlaws.report.phrases import INTERVAL_METHOD, INTERVALS, label_of, listed, model_name, model_rule, with_shuffled
from wordlaws.report.series import Axis, Series, intervals
from wordlaws.report.topics.captures import JUDGED, account
from wordlaws.studies.models.ranking import GROUPS, NOISE_FLOOR, Errors, ModelComparison, Score

_NAMES = Axis(None, categories=True)
_GROUP_NOTES = (
    "A model's error is the mean of |model/text − 1| over these nine.",
    "No fit sees these. But Composite's rules and its two fixed parameters were chosen with them in view.",
    "These were chosen after every model's rules were final, so they are the fairest test.",
)


def _label(statistic: str, *, opening: bool = False) -> str:
    return label_of(statistic, terms_of(scorecard.measures()), opening=opening)


def _account(comparison: ModelComparison, score: Score) -> str:
    """What a model is, and what it captures and misses."""
    rule = model_rule(score.name) or f"{score.name} is a model of your own choice."
    kind = " It keeps the text's own words, so it is a yardstick." * score.keeps_words
    verdicts = account(score.captures, comparison.text, score.statistics, terms_of(scorecard.measures()))
    unranked = f" It has only {score.compared} of the nine statistics, and so is not ranked." * (score.rank is None)
    return rule + kind + verdicts + unranked


def _parameters(score: Score) -> str:
    values = ", ".join(f"{key.replace('_', ' ')} = {format_cell(value)}" for key, value in score.parameters.items())
    return f"{model_name(score.name, opening=True)}: {values or 'none'}."


def _closest(scores: Sequence[Score], errors: Callable[[Score], Estimate]) -> tuple[str, str]:
    """The closest one's name, and a sentence on its error and the next one's. Both are empty if none has an error."""
    known = sorted((score for score in scores if not errors(score).missing), key=errors)
    if not known:
        return "", ""
    after = "".join(f"; next is {model_name(score.name)}, at {errors(score):.1%}" for score in known[1:2])
    return model_name(known[0].name), f"It is {with_shuffled(errors(known[0]), '.1%')} off on average{after}."


def _fairest(score: Score) -> Errors:
    return score.held_out or score


def _findings(comparison: ModelComparison, figures: Mapping[str, Figure]) -> Iterator[str]:
    floor = comparison.noise_floor
    ranked = [score for score in comparison.best_first() if score.rank and (score.held_out or not floor)]
    models, yardsticks = ([score for score in ranked if score.keeps_words is keeps] for keeps in (False, True))
    name, evidence = _closest(models, lambda score: _fairest(score).error)
    if name:
        condition = (
            f"Each model was fitted to the first half and scored on the second. The first half itself is "
            f"{floor.error:.1%} off."
            if floor
            else "The text is too short to hold a half out, so that is on the very text that the models were fitted to."
        )
        figure = figures.get("held_out_errors" if floor else "errors")
        yield Finding(f"The closest model is {name}.", f"{evidence} {condition}", figure)
    name, evidence = _closest(models, lambda score: _fairest(score).unseen_error)
    if name:
        beside = f" The first half is {floor.unseen_error:.1%} off." if floor and not floor.unseen_error.missing else ""
        yield Finding(f"On the statistics that no model was designed for, the closest is {name}.", evidence + beside)
    if models and (missed := [_label(name) for name, hit in models[0].captures.items() if not hit]):
        yield Finding(
            f"{model_name(models[0].name, opening=True)} misses {len(missed)} of {len(models[0].captures)} measures.",
            f"Even fitted to the whole text, its mean lies outside the text's 95% interval for {listed(missed)}.",
        )
    name, evidence = _closest(yardsticks, lambda score: _fairest(score).error)
    if name:
        yield Finding(f"Of the yardsticks, which keep the text's own words, the closest is {name}.", evidence)
    for name, reason in comparison.missing.items():
        yield Finding(f"{model_name(name, opening=True)} could not be fitted:", f"{reason}.")


def _error_figure(name: str, title: str, errors: Mapping[str, float]) -> Figure:
    bars = Series("error", [100 * error for error in errors.values()], list(map(_short_name, errors)), "bar")
    return Figure(name, title, Axis("mean error, %", zero=True), _NAMES, [bars], width=320)


def _short_name(model: str) -> str:
    return model_name(model).removeprefix("the ")


def _statistic_figure(comparison: ModelComparison, statistic: str) -> Figure:
    means = {_short_name(name): score.statistics[statistic] for name, score in comparison.scores.items()}
    return Figure(
        statistic,
        _label(statistic, opening=True),
        Axis(_label(statistic)),
        _NAMES,
        [intervals("text", {"text": comparison.text[statistic]}), intervals("model", means)],
        caption="The text's 95% interval, and each model's mean with the central 95% of its samples.",
        width=320,
    )


@sections.register
def _(comparison: ModelComparison) -> list[Section]:
    scores, lede = comparison.scores, [*comparison.origin.notes, *comparison.notes]
    if not scores:
        return [Section("Ranking", lede=lede, findings=list(_findings(comparison, {})), tables=[comparison.ranking()])]
    ranked = {score.name: score for score in comparison.best_first() if score.rank} or scores
    held_out = {name: score.held_out for name, score in ranked.items() if score.held_out}
    held_out = {NOISE_FLOOR: comparison.noise_floor} | held_out if comparison.noise_floor else {}
    charts = {
        ("held_out_errors", "Fitted to one half, scored on the other"): {
            name: each.error for name, each in held_out.items()
        },
        ("errors", "Fitted statistics, whole text"): {name: each.error for name, each in ranked.items()},
        ("unfitted_errors", "Unfitted statistics"): {name: each.unfitted_error for name, each in ranked.items()},
        ("unseen_errors", "Unseen statistics"): {name: each.unseen_error for name, each in ranked.items()},
    }
    figures = {name: _error_figure(name, title, errors) for (name, title), errors in charts.items() if errors}
    scoring = f"Each model is scored on {comparison.settings['samples']} fresh samples of the text's length."
    ranking = Section(
        "Ranking",
        lede=lede,
        findings=list(_findings(comparison, figures)),
        methods=[scoring.replace(" is ", " was "), INTERVAL_METHOD],
        text=[scoring],
        figures=list(figures.values()),
        tables=[comparison.ranking()],
    )
    told = [_account(comparison, score) for score in comparison.best_first()]
    accounts = Section("What each model captures and misses", text=[f"{JUDGED} {INTERVALS}", *told])
    groups = [
        Section(
            group,
            text=[note],
            figures=[_statistic_figure(comparison, name) for name in names if not comparison.text[name].missing],
            tables=[comparison.card(group, scores)],
        )
        for (group, names), note in zip(GROUPS.items(), _GROUP_NOTES, strict=True)
    ]
    parameters = Section("Parameters", text=list(map(_parameters, scores.values())))
    return [ranking, accounts, *groups, parameters]


@heading.register
def _(comparison: ModelComparison) -> str:
    return f"Which model explains {comparison.origin.name}?"
