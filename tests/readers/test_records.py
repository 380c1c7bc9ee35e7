"""Tables as one text, as frequency lists, and as batches."""

import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import polars as pl
import pytest
from readers.documents import CHAPTER, extract, zipped

import wordlaws as wl
from wordlaws.readers.records.collection import Collection, _File
from wordlaws.readers.records.record_files import read_records

TEXTS = ['One "cat",\nhere', "The dog’s bone came home", "It is the end."]
ROWS = [{"id": number, "Text": text} for number, text in enumerate(TEXTS)]


def read(content, name="file", **options):
    return wl.read(io.BytesIO(content.encode() if isinstance(content, str) else content), name=name, **options)


def saved(method, rows=ROWS, **options):
    file = io.BytesIO()
    getattr(pl.DataFrame(rows), f"write_{method}")(file, **options)
    return file.getvalue()


TABLES = {
    "a.jsonl": saved("ndjson"),
    "a.json": json.dumps(ROWS, indent=1).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}, indent=1).encode(),
    "keyed.json": json.dumps({f"k{row['id']}": row for row in ROWS}).encode(),
    "pandas.json": json.dumps({"text": dict(enumerate(TEXTS))}).encode(),
    "strings.json": json.dumps(TEXTS).encode(),
    "a.csv": saved("csv"),
    "semicolons.csv": saved("csv", separator=";", line_terminator="\r\n", include_bom=True),
    "a.tsv": saved("csv", separator="\t"),
    "a.xlsx": saved("excel", position="B3"),
    "a.parquet": saved("parquet"),
}


@pytest.mark.parametrize("name", TABLES)
def test_each_record_starts_a_paragraph_and_a_page(name):
    for shown in (name, "a.txt"):
        assert extract(TABLES[name], shown).text == "\n\n\f".join(TEXTS)
    text = read(TABLES[name], name)
    assert text.starts("page").tolist() == text.starts("paragraph").tolist() == [0, 4, 9]


def test_the_text_column_by_name_or_number(run, tmp_path):
    (tmp_path / "a.csv").write_bytes(saved("csv", [{"id": 1, "story": "Ships sail.\nFar\noff."}]))
    status, _, error = run("count", tmp_path / "a.csv")
    assert status and "choose among 'id', 'story' with --text-column" in error
    for column in ("STORY", "2"):
        assert run("text", tmp_path / "a.csv", "--text-column", column)[1] == "Ships sail.\nFar\noff.\n"


def test_long_records_are_told_without_a_name():
    essays = ["\n\n".join(CHAPTER * size) for size in (30, 20, 40)]
    table = saved("csv", [{"id": number, "essay": each} for number, each in enumerate(essays)])
    assert extract(table, text_column="essay").text == "\n\n\f".join(essays)
    lines = [each.replace("\n\n", " ") for each in essays]
    labelled = "".join(f"good\t{each}\n" for each in lines * 2)
    assert extract(labelled.encode(), "a.tsv").text == "\n\n\f".join(lines * 2)
    assert extract(labelled.encode(), "a.txt").text == labelled


def test_a_stray_byte_is_noted():
    document = extract("id,text\n1,fenêtre fermée à clé\n2,x".encode() + b"\xe9y\n", "a.csv")
    assert "fenêtre" in document.text and "not UTF-8" in document.origin.notes[0]


def test_labelled_sentences_need_no_header():
    table = "".join(f"{number}\t{text}\n" for number, text in enumerate(CHAPTER))
    assert extract(table.encode(), "a.txt").text == "\n\n\f".join(CHAPTER)


def test_records_that_are_left_out_are_reported():
    text = read('{"text": "one"}\n{"text": null}\n{"text": \n{"body": "four"}\n')
    assert text.tokens() == ["one", "four"]
    assert text.origin.notes[0] == "Records left out: 2 of 4. The first is record 2: its text is empty."
    with pytest.raises(wl.WordlawsError, match=r"no record that can be read.*not JSON"):
        read('[\n{"text": "one"},\n{"te', "a.json")


@pytest.mark.parametrize("lists", [[["New York", "is", "big"], ["is", "it"]], [[50256, 11, 7], [11, 0]]])
def test_columns_of_tokens_or_ids(lists, tmp_path):
    rows = [{"tokens": each} for each in lists]
    written = saved("csv", [{"id": 1, "tokens": repr(each)} for each in lists])
    for name, content in {
        "a.jsonl": saved("ndjson", rows),
        "a.parquet": saved("parquet", rows),
        "a.csv": written,
    }.items():
        text = read(content, name, keep_case=True)
        assert (text.tokens(), text.starts("page").tolist()) == ([str(each) for row in lists for each in row], [0, 3])
    (tmp_path / "a.jsonl").write_bytes(saved("ndjson", rows))
    documents = wl.read_corpus(tmp_path, keep_case=True)
    assert [text.tokens() for text in documents] == [list(map(str, tokens)) for tokens in lists]


def test_batches_of_columns():
    lines = [{"text": "a", "Year": 1}, {"text": 5, "year": 2}, {"text": "c", "late": True}]
    first, second = read_records(io.BytesIO("\n".join(map(json.dumps, lines)).encode()), size=2)
    assert (first.bodies, first.fields, first.errors) == (["a", ""], {"year": [1, 2]}, {1: "its text is not text"})
    assert (second.bodies, second.fields) == (["c"], {"late": [True]})


COUNTS = {"the": 2 * 10**11, "total": 900, "nan": 40, "1865": 7, "don't": 2, "text": 1, "word": 1}
PAIRS = list(COUNTS.items())
LISTS = {
    "tabs": "".join(f"{word}\t{count}\n" for word, count in PAIRS),
    "uniq": "".join(f"{count:7} {word}\n" for word, count in reversed(PAIRS)),
    "colons": "".join(f"{word}: {count}\n" for word, count in PAIRS),
    "titled": "My list\r\n\r\nWort;Anzahl\r\n" + "".join(f"{word};{count}\r\n" for word, count in sorted(PAIRS)),
    "ranked": "rank,pos,word,freq,share\n" + "".join(f"{n},N,{w},{c},0.5\n" for n, (w, c) in enumerate(PAIRS, 1)),
    "unheaded ranks": "".join(f"{n}\t{w}\t{c}\n" for n, (w, c) in enumerate(PAIRS, 1)),
    "total": "word,count\n" + "".join(f"{w},{c}\n" for w, c in [*PAIRS, ("Total", sum(COUNTS.values()))]),
    "text column": "text,count\n" + "".join(f"{word},{count}\n" for word, count in PAIRS),
    "mapping": json.dumps(COUNTS),
    "pairs": json.dumps(PAIRS),
    "objects": json.dumps([{"word": word, "count": count} for word, count in PAIRS]),
}


@pytest.mark.parametrize("kind", LISTS)
def test_frequency_lists(kind):
    text = read(LISTS[kind], "a.txt")
    assert (text.counts(), text.has_order, text.origin.format) == (COUNTS, False, "frequencies")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "json"])
@pytest.mark.parametrize("options", [[], ["--split", "whitespace"]])
def test_our_own_counts_are_read_back(run, tmp_path, book, suffix, options):
    run("count", book, "-o", tmp_path / f"a.{suffix}", *options)
    expected = json.loads(run("count", book, "--json", *options)[1])["counts"]
    assert wl.read(tmp_path / f"a.{suffix}").counts() == expected


def test_options_apply_to_a_frequency_list():
    table = "word,count\nThe,5\nthe,4\nsea,3\n12,2\n.,9\nsky,\n"
    assert read(table).counts() == {"the": 9, "sea": 3, "12": 2}
    assert read(table).origin.notes[1] == "Line 7 was left out for an empty cell."
    assert read(table, keep_case=True, drop_numbers=True, stop_words=["sea"]).counts() == {"The": 5, "the": 4}
    assert "Stop words that matched: 1 of 2." in read(table, stop_words=["sea", "moon"]).origin.notes
    with pytest.raises(wl.WordlawsError, match="needs running text"):
        read(table, first=3)
    with pytest.raises(wl.WordlawsError, match="not shares or rates"):
        read("word,frequency\nthe,0.5\nsea,0.25\nsky,0.25\n")


@pytest.mark.parametrize("mark", [".", ",", "'"])
def test_counts_with_their_thousands_marked(mark):
    assert read(f"word;count\nthe;1{mark}639\nsea;866\nsky;2\n").counts() == {"the": 1639, "sea": 866, "sky": 2}


@pytest.mark.parametrize("rows", [",9\n,4\n,1\n", "a,\nb,\nc,\n", ""])
def test_a_list_without_words_or_counts_is_refused(rows):
    with pytest.raises(wl.WordlawsError):
        read("word,count\n" + rows, "a.csv")


def test_a_table_of_facts_is_no_frequency_list():
    table = "file,year\na.txt,1850\nb.txt,1901\nc.txt,1877\n"
    with pytest.raises(wl.WordlawsError, match="no column named text"):
        read(table, "a.csv")
    assert len(read(table, "a.csv", format="frequencies")) == 1850 + 1901 + 1877


def test_a_zip_of_texts_is_a_folder(tmp_path):
    members = {"all/x/a.txt": "one two", "all/y/b.csv": "text\nthree\n", "__MACOSX/._a.txt": "\0", "all/cover.png": ""}
    (tmp_path / "shelf.zip").write_bytes(zipped(members))
    shelf = wl.read_corpus(tmp_path / "shelf.zip")
    assert (shelf.names, shelf.metadata["folder"]) == (["x/a.txt", "y/b.csv#1"], ["x", "y"])
    (tmp_path / "book.zip").write_bytes(zipped({"book.txt": "four"}))
    (tmp_path / "cut.zip").write_bytes(zipped(members)[:90])
    study = wl.corpus(tmp_path / "*.zip", tmp_path / "out", measures=[])
    assert (study.documents, study.failed, study.words) == (4, 1, 4)


def test_a_web_folder_yields_only_its_files(tmp_path):
    class Sorting(SimpleHTTPRequestHandler):
        def list_directory(self, path):
            links = ["?C=N;O=D", "?C=M&amp;O=A", "#top", "/", "../", "a.txt", *["sub/"] * ("sub" not in self.path)]
            page = "".join(f'<a href="{link}">x</a>' for link in links).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            return io.BytesIO(page)

    (tmp_path / "books/sub").mkdir(parents=True)
    for name in ("books/a.txt", "books/sub/a.txt"):
        (tmp_path / name).write_text("words")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Sorting, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/books/"
        found = [next(iter(Collection([address + pattern]))).names for pattern in ("", "*")]
        server.shutdown()
    assert found == [["a.txt", "sub/a.txt"]] * 2


@pytest.mark.parametrize(
    ("key", "counts"), [("atime", False), ("time", False), ("last_accessed_on", False), ("mtime", True), ("ETag", True)]
)
def test_reading_a_remote_file_leaves_its_fingerprint(key, counts):
    class Remote:
        protocol = "sftp"

    infos = ({"type": "file", "size": 1, "mtime": 5} | {key: moment} for moment in (1, 2))
    before, after = (_File(Remote(), "a.txt", info).entry("a.txt").fingerprint for info in infos)
    assert (before != after) == counts


@pytest.mark.parametrize("table", ["word,length\nsea,3\nharbour,7\nferry,5\n", "token,at\na,1\nb,1\na,2\nb,90\na,99\n"])
def test_other_numbers_beside_words_are_no_counts(table):
    with pytest.raises(wl.WordlawsError, match="no column named text"):
        read(table, "a.csv")


@pytest.mark.parametrize("ending", ["-", "- ", "-\n", "\u2010"])
def test_a_hyphen_joins_no_two_records(ending, tmp_path):
    path = tmp_path / "two.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in (f"well known{ending}", "Fact two")))
    assert list(wl.count_words(path).counts) == ["fact", "known", "two", "well"]
