"""Dividing texts into parts, selecting among them and pooling them."""

import io
import json

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.text.outline import marks
from wordlaws.text.outline.locating import chapter_starts

PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><person xml:id="k" sex="MALE">
<persName>The King</persName>
</person></teiHeader><text><body>
<div type="act"><head>Act One</head><div type="scene"><head>A hall</head>
<sp who="#k"><speaker>KING</speaker><l>Who goes there?</l></sp><sp><speaker>Guard.</speaker><l>A friend, sir.</l></sp>
</div><div type="scene"><sp who="#k"><speaker>K.</speaker><stage>Aside</stage><l>I doubt it.</l></sp></div></div>
<div type="act"><div type="scene"><sp><speaker>GUARD</speaker><l>All is 1 quiet.</l></sp>
<sp who="#k"><speaker>KING</speaker><stage>He sleeps.</stage></sp></div></div></body></text></TEI>"""
TREEBANK = "".join(
    f"{opening}# sent_id = s{number}\n# text = secret\n1\t{word}\t_\tNOUN\t_\t_\t0\troot\t_\t_\n"
    "2\tgo\t_\tVERB\t_\t_\t1\tdep\t_\t_\n\n"
    for number, (opening, word) in enumerate(
        [("# newdoc id = a\n", "Cats"), ("", "Dogs"), ("# newdoc id = b\n", "Owls")]
    )
)


def read(content, name, **options):
    return wl.read(io.BytesIO(content.encode()), name=name, **options)


def wording(parts):
    return [" ".join(part.words().tokens()) for part in parts]


@pytest.fixture
def play(tmp_path):
    (tmp_path / "play.xml").write_text(PLAY, encoding="utf-8")
    return tmp_path / "play.xml"


@pytest.fixture
def novel(prose):
    body = " ".join(word for word in prose.split() if word.isalpha())
    return "A preface.\n\n" + "".join(f"CHAPTER {at + 1}\n\n{body[3000 * at :][:3000]}.\n\n" for at in range(4))


def test_speeches_have_their_speakers_acts_and_scenes(play):
    parts = wl.read_corpus(play, divide="speech")
    assert wording(parts) == ["who goes there", "a friend sir", "i doubt it", "all is 1 quiet"]
    assert [tuple(row[key] for key in ("part", "act", "scene", "speaker", "sex")) for row in parts.metadata] == [
        (1, 1, 1, "The King", "male"),
        (2, 1, 1, "Guard", None),
        (3, 1, 2, "The King", "male"),
        (4, 2, 1, "GUARD", None),
    ]
    assert wl.read(play).divide("acts").metadata["title"] == ["Act One", None]
    assert wl.extract(play).text == "Who goes there?\n\nA friend, sir.\n\nI doubt it.\n\nAll is 1 quiet."


def test_tagged_tei_is_divided_like_plain_tei_whatever_is_dropped():
    tagged = PLAY
    for line in ("Who goes there?", "A friend, sir.", "I doubt it.", "All is 1 quiet."):
        tagged = tagged.replace(line, "".join(f"<w>{word.strip('?,.')}</w> " for word in line.split()))
    options = {"stop_words": ["a", "friend", "sir", "who"], "drop_numbers": True}
    plain, given = (read(each, "play.xml", **options).divide("speech") for each in (PLAY, tagged))
    assert given.text.origin.analyser == "given" and given.metadata["scene"] == plain.metadata["scene"] == [1, 2, 1]
    assert wording(given) == wording(plain) == ["goes there", "i doubt it", "all is quiet"]


def test_pooling_joins_in_order_and_keeps_what_the_parts_share(play):
    pooled = wl.read_corpus(play, divide="speech").pool("Speaker")
    assert wording(pooled) == ["who goes there i doubt it", "a friend sir all is 1 quiet"]
    assert list(pooled.names) == pooled.metadata["speaker"] == ["The King", "Guard"]
    assert pooled.metadata["act"] == [1, None] and "part" not in pooled.metadata.columns
    assert list(wl.read_corpus(play, divide="speech", pool=["act", "sex"]).names) == ["1, male"]


def test_where_selects_in_any_case_and_names_the_values_there_are(play):
    chosen = wl.read_corpus(play, divide="speech", where={"speaker": "guard", "act": [1, 2]})
    assert wording(chosen) == ["a friend sir", "all is 1 quiet"] and "Of 4 documents" in chosen.recipe.left_out[-1]
    assert chosen.recipe.inputs[0].reading["divide"] == "speech"
    with pytest.raises(wl.InputError, match="no document has the speaker 'Queen'; there are The King, Guard"):
        wl.read_corpus(play, divide="speech", where={"speaker": "Queen"})


def test_chapters_add_up_to_the_text_less_what_is_said_to_be_outside(novel):
    text = wl.Text.from_string(novel)
    parts = text.divide("chapter")
    assert parts.text.tokens() == text.tokens()[3:] and parts.metadata["title"][1] == "CHAPTER 2"
    assert "left out: 2 of" in parts.notes[-1]
    sizes = [len(part.words()) for part in parts]
    assert [start for start, _ in chapter_starts(text)] == list(2 + np.cumsum([0, *sizes[:-1]]))
    assert len(wl.Text.from_string(novel, first=700).divide("chapter").text) == 697


@pytest.mark.parametrize("unit", ["sentence", "paragraph", 7])
def test_records_are_divided_together_as_each_is_alone(prose, unit):
    records = [prose[start : start + 900] for start in range(0, 9000, 900)]
    together = wl.read_corpus(records, metadata={"title": list("abcdefghij")}, divide=unit)
    alone = [wl.Text.from_string(record).divide(unit) for record in records]
    assert wording(together) == [words for parts in alone for words in wording(parts)]
    assert together.metadata["part"] == [number for parts in alone for number in parts.metadata["part"]]
    assert together.metadata["title"] == [title for title, own in zip("abcdefghij", alone, strict=True) for _ in own]
    assert unit != 7 or {len(part.words()) for part in together} == {7}


def test_dialogue_is_spoken_or_narrated():
    parts = wl.Text.from_string("“Come in,” said Ann, “and sit.” He sat.\n\n“Thanks!”").divide("dialogue")
    assert wording(parts.pool("dialogue")) == ["come in and sit thanks", "said ann he sat"]
    assert parts.labels() == ["spoken", "narrated", "spoken", "narrated", "spoken"]


@pytest.mark.parametrize("stop_words", [[], ["¶", "。", "！"]])
def test_an_analysed_text_is_divided_without_loss(stop_words):
    text = wl.Text.from_string("他說道：「你好！」我們走進了房間。\f「。」她又說：「請坐。」", stop_words=stop_words)
    parts = text.divide("dialogue")
    assert ["".join(part.words().tokens()) for part in parts] == ["他說道", "你好", "我們走進了房間", "她又說", "請坐"]
    assert parts.metadata["dialogue"] == ["narrated", "spoken", "narrated", "narrated", "spoken"]


@pytest.mark.parametrize("direction", ["[Sits down.]", "(sits down)", "\n\nPause.\n\n", "\nExit the cat.\n"])
def test_a_plain_plays_directions_are_in_no_speech(direction):
    turns = f"Ann. Yes, {direction} yes.\n\nBo. No.\n\n" + "Ann. Yes, yes.\n\nBo. No.\n\n"
    parts = wl.Text.from_string(turns * 4).divide("speech")
    assert wording(parts) == ["yes yes", "no"] * 8 and parts.metadata["speaker"] == ["Ann", "Bo"] * 8


def test_a_chapter_has_the_books_own_number_unless_that_starts_again(novel):
    parts = wl.Text.from_string(novel.replace("A preface.", "PROLOGUE\n\n" + "It began. " * 50)).divide("chapter")
    assert parts.metadata["chapter"] == [None, 1, 2, 3, 4] and parts.metadata["part"] == [1, 2, 3, 4, 5]
    assert wl.Text.from_string(novel * 2).divide("chapter").metadata["chapter"] == list(range(1, 9))


def test_text_that_runs_on_from_a_number_is_no_title_and_a_mention_no_heading(novel):
    runs_on = wl.Text.from_string(novel.replace("\n\n", "\n").replace("CHAPTER 2\n", "CHAPTER 2. My secret is\nthat "))
    assert runs_on.divide("chapter").metadata["title"][1] == "CHAPTER 2"
    chinese = "".join(f"第{number}回 題目\n\n第一回中已說過，此處不表。{'天下太平。' * 60}\n\n" for number in "一二三")
    assert wl.Text.from_string(chinese).divide("chapter").metadata["chapter"] == [1, 2, 3]


def test_chapters_of_one_title_are_told_apart(novel):
    assert [title for _, title in chapter_starts(wl.Text.from_string(novel * 2))][4] == "CHAPTER 1 (no. 5 of 8)"


def test_a_pattern_gives_titles_or_its_named_groups():
    diary = wl.Text.from_string("Diary\n1901: Rain.\nIn 1902: no heading.\n  1903: Sun.")
    assert diary.divide(r"(?P<year>\d+):").metadata["year"] == ["1901", "1903"]
    assert diary.divide(r"^\d+:").metadata["title"] == ["1901:", "1903:"]


def test_a_treebanks_sentences_keep_their_ids_and_heads_but_not_their_text():
    parts = read(TREEBANK, "a.conllu").divide("sentence")
    assert parts.metadata["sent_id"] == ["s0", "s1", "s2"] and parts.metadata["doc_id"] == ["a", "a", "b"]
    assert "secret" not in str(parts.metadata) and parts[2].heads.tolist() == [-1, 0]


def test_a_text_without_such_parts_is_named_and_a_users_column_keeps_its_name(novel):
    texts = [read(novel, "long.txt"), read("No chapters here.", "short.txt")]
    parts = wl.read_corpus(texts, metadata={"title": ["Long", "Short"]}, divide="chapter")
    assert set(parts.metadata["title"]) == {"Long"} and parts.metadata["part_title"][0] == "CHAPTER 1"
    assert "no chapters were found there: short.txt" in parts.notes[-1]


@pytest.mark.parametrize(
    ("unit", "message"),
    [
        ("chapter", "has no chapters .* also takes act, scene, speech, dialogue, page"),
        ("page", "has no pages"),
        (50, "fewer than 50 words"),
        (0, "at least 1"),
        (2.5, "whole number"),
        ("", "whole number"),
        ("(", "no regular expression"),
    ],
)
def test_what_cannot_be_divided_is_refused(unit, message):
    with pytest.raises(wl.InputError, match=message):
        wl.Text.from_string("Only a few words.").divide(unit)


def test_a_very_long_string_is_not_kept(monkeypatch, novel):
    monkeypatch.setattr(marks, "LONGEST_KEPT", 5000)
    text = read(novel, "long.txt")
    assert text.outline.pieces == [] and chapter_starts(text) == [] and len(text.divide(100)) > 10
    with pytest.raises(wl.InputError, match="too many to divide"):
        text.divide("chapter")


def test_a_file_too_long_to_divide_is_refused_before_its_end_is_read(monkeypatch, tmp_path):
    monkeypatch.setattr(marks, "LONGEST_KEPT", 5000)
    path, lengths, unmarked = tmp_path / "long.txt", [], marks.unmarked
    path.write_text("It was late, and she said so.\n\n" * 300_000)
    assert len(wl.read_corpus(path, divide=1000)) == 2100 and len(wl.read_corpus(path, divide="paragraph")) == 300_000
    monkeypatch.setattr(marks, "unmarked", lambda piece, start: lengths.append(len(piece)) or unmarked(piece, start))
    with pytest.raises(wl.InputError, match=r"^long\.txt: has over .* too many to divide"):
        wl.read_corpus(path, divide="dialogue")
    assert 0 < sum(lengths) < path.stat().st_size / 2


def test_commands_take_the_selected_parts(play, run, tmp_path):
    status, out, _ = run("count", play, "--divide", "speech", "--where", "speaker=The King", "--json")
    assert status == 0 and set(json.loads(out)["counts"]) == set("who goes there i doubt it".split())
    assert run("text", play, "--divide", "speech", "--where", "act=2")[1] == "all is 1 quiet .\n"
    assert "has 4 such parts" in run("count", play, "--divide", "speech")[2]
    assert "give --divide speech" in run("count", play, "--where", "speaker=Guard")[2]
    assert "COLUMN=VALUE" in run("count", play, "--where", "speaker")[2]
    assert run("corpus", play, "--divide", "scene", "-o", tmp_path / "out", "--measures", "types")[0] == 0
    table = wl.load_corpus(tmp_path / "out")["table"]
    assert list(table["words"]) == [6, 3, 4] and list(map(int, table["act"])) == [1, 1, 2]
