"""What it took to split a document: recorded in its `Origin`, and checked against what was asked."""

from dataclasses import replace

from wordlaws.core.errors import InputError, option
from wordlaws.core.notes import Note, choice, left_out
from wordlaws.text.analysers.analyser import Analyser
from wordlaws.text.analysers.kiwi import KIWI
from wordlaws.text.options import Scheme
from wordlaws.text.origin import Origin
from wordlaws.text.rule.scripts import ScriptCensus
from wordlaws.text.tokenizer.words import WordSplitter, has_prefix

# A syllable or an ideograph says as much as several letters of an alphabet.
_LEAST_SHARE_OF_LETTERS = 0.25


def offered_schemes(splitter: WordSplitter) -> tuple[Scheme, ...]:
    return tuple(dict.fromkeys(scheme for each in splitter.choice.used for scheme in each.schemes))


def recorded(origin: Origin, splitter: WordSplitter, census: ScriptCensus) -> Origin:
    """`origin` with the language, analysers and scheme of a document that has been split."""

    def letters(analyser: Analyser) -> int:
        return sum(census.letters[script] for script in analyser.scripts)

    used = sorted(splitter.choice.used, key=letters, reverse=True)
    leads = bool(used) and sum(map(letters, used)) >= _LEAST_SHARE_OF_LETTERS * census.letters.total()
    names = dict.fromkeys([*([] if leads else ["unicode"]), *(each.name for each in used)])
    offered = offered_schemes(splitter)
    scheme = splitter.korean_scheme() if KIWI in used else origin.options.scheme or next(iter(offered), None)
    notes = [*origin.notes, *_notes(origin, splitter, used[0] if leads else None)]
    origin = replace(
        origin,
        language=origin.language or (used[0].languages[0] if leads else None),
        analyser="+".join(names),
        scheme=scheme,
        notes=tuple(notes),
    )
    check_options(origin, offered, list(splitter.tag_numbers))
    return origin


def _notes(origin: Origin, splitter: WordSplitter, leader: Analyser | None) -> list[str]:
    notes: list[str] = [
        left_out(f"A little {script.replace('_', ' ')} writing was left out, as no analyser finds its words.", "script")
        for script in sorted(splitter.left_out)
    ]
    if splitter.choice.passed_over_korean:
        notes.append(Note(f"Korean was split at spaces, as the language was given as {origin.language}.", "spaces"))
    if leader and origin.language and origin.language not in leader.languages:
        notes.append(
            choice(f"The language was given as {origin.language}, but the script called for {leader.name}.", "analyser")
        )
    for prefix in origin.options.tags:
        if not any(has_prefix(tag, [prefix]) for tag in splitter.tag_numbers):
            notes.append(Note(f"No tag starts with {prefix}.", "tag"))
    return notes


def check_options(origin: Origin, offered: tuple[Scheme, ...], tags: list[str]) -> None:
    """Refuse a scheme, tags or lemmas that the way of splitting could not give."""
    options = origin.options
    if options.scheme and offered and options.scheme not in offered:
        raise InputError(f"{origin.analyser} has the schemes {' and '.join(offered)}, not {options.scheme}")
    if (options.scheme or options.tags) and not offered:
        needs, keyword = ("a scheme needs", "scheme") if options.scheme else ("tags need", "tags")
        raise InputError(
            f"{needs} the Korean, Japanese or Chinese analyser, "
            f"but this text is split by {origin.analyser!r}; leave out {option(keyword)}"
        )
    if options.tags and not any(has_prefix(tag, options.tags) for tag in tags):
        raise InputError(f"no tag starts with {' or '.join(options.tags)}; this text has {', '.join(sorted(tags)[1:])}")
    if options.lemmas and origin.language is None:
        raise InputError(f"lemmas need the language; give its code, as in {option('language', 'en')}")
    if options.lemmas and origin.scheme in ("particles", "eojeol"):
        raise InputError(
            f"the {origin.scheme} scheme keeps words as written; "
            f"for lemmas use {option('scheme', 'content')} or {option('scheme', 'morphemes')}"
        )
