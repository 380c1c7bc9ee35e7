import csv
import gzip
import io
import json
import os
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import polars as pl
import pytest

import wordlaws as wl
from wordlaws.readers.records.collection import Collection, without_secrets
from wordlaws.readers.records.metadata import read_metadata
from wordlaws.readers.records.source import Source

TEXTS = ['One, "two"\nthree; é.', "Second " * 30_000]


def contents(*locations, **options):
    def content(given):
        if isinstance(given, str | list):
            return given
        with given.stored.open() as file:
            return file.read().decode()

    return {
        name: batch.errors.get(place) or content(batch.contents[place])
        for batch in Source(locations, **options).listing()
        for place, name in enumerate(batch.names)
    }


def delimited(separator, title=""):
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows([["ID", "Text"], ["a", TEXTS[0]], [], ["b", TEXTS[1]]])
    return title + output.getvalue()


def parquet():
    output = io.BytesIO()
    pl.DataFrame({"id": ["a", "b"], "text": TEXTS}).write_parquet(output)
    return output.getvalue()


JSON_LINES = "\r\n\r\n".join(json.dumps({"id": key, "text": text}) for key, text in zip("ab", TEXTS, strict=True))
TABLES = {
    "t.jsonl": JSON_LINES.encode("utf-8-sig"),
    "t.jsonl.gz": gzip.compress(JSON_LINES.encode()),
    "t.json": json.dumps([{"id": "a", "text": TEXTS[0]}, {"id": "b", "text": TEXTS[1]}], indent=1).encode(),
    "t.csv": delimited(",").encode(),
    "T.CSV": delimited(";", "My texts\r\n\r\n").encode("utf-8-sig"),
    "t.tsv": delimited("\t").encode("utf-16"),
    "t.parquet": parquet(),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_of_documents(tmp_path, name):
    (tmp_path / name).write_bytes(TABLES[name])
    assert contents(tmp_path / name) == {f"{name}#a": TEXTS[0], f"{name}#b": TEXTS[1]}


def test_a_broken_record_or_table_is_an_entry_with_its_error(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "one"}\n{"text": \n{"text": null}\n[1]\n{"text": "five"}\n')
    (tmp_path / "b.csv").write_text("title,story\nx,y\n")
    (tmp_path / "c.parquet").write_bytes(TABLES["t.parquet"][:200])
    (tmp_path / "d.csv").write_text("id,text\n1,unquoted, with a comma\n1,fine\n1,fine too\n")
    found = contents(tmp_path)
    assert (found["a.jsonl#1"], found["a.jsonl#5"]) == ("one", "five")
    causes = {
        "a.jsonl#2": "not JSON",
        "a.jsonl#3": "is empty",
        "b.csv": "text_column",
        "c.parquet": "not Parquet",
    }
    assert all(cause in found[name] for name, cause in causes.items())
    assert "quotation marks" in found["d.csv#1"]
    assert (found["d.csv#1 (2)"], found["d.csv#1 (3)"]) == ("fine", "fine too")
    assert contents(tmp_path / "b.csv", text_column="STORY") == {"b.csv#1": "y"}


def test_tsv_without_quoting_keeps_every_record(tmp_path):
    texts = ['"Hello," she said.', '"Never closed', "plain", 'a 5" disk']
    (tmp_path / "t.tsv").write_text(
        "n\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)), encoding="utf-8"
    )
    assert list(contents(tmp_path).values()) == texts


def test_a_cut_or_empty_table_says_so(tmp_path):
    (tmp_path / "a.csv").write_text('text\nwhole\n"cut\nshort')
    (tmp_path / "b.csv").write_text("id,text\n")
    found = contents(tmp_path)
    assert list(found) == ["a.csv#1", "a.csv#2", "b.csv"]
    assert "broken quotation marks" in found["a.csv#2"]
    assert found["b.csv"] == "holds no records"


def test_fields_are_as_a_spreadsheet_shows_them(tmp_path):
    record = {"id": 7.0, "text": "x", "paper": " El\xa0País ", "year": 1850.0, "score": float("nan"), "tags": ["a"]}
    (tmp_path / "t.jsonl").write_text(json.dumps(record))
    [batch] = Collection([tmp_path])
    assert (batch.names, batch.columns) == (["t.jsonl#7"], {"id": ["7"], "paper": ["El País"], "year": ["1850"]})


def test_a_web_server_that_cannot_send_parts(tmp_path):
    long = "word " * 2_000_000
    (tmp_path / "shelf").mkdir()
    (tmp_path / "shelf" / "a b.txt").write_text(long, encoding="utf-8")
    (tmp_path / "t.parquet").write_bytes(TABLES["t.parquet"])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        found = contents(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    assert found == {"shelf/a b.txt": long, "t.parquet#a": TEXTS[0], "t.parquet#b": TEXTS[1]}


def test_folders_globs_and_clutter(tmp_path):
    for name in ("x/a.txt", "x/.hidden", "x/Thumbs.db", "x/deep/b[1].txt", "y/a.txt", "y/c.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name, encoding="utf-8")
    assert list(contents(tmp_path / "x", tmp_path / "y", tmp_path / "y/a.txt")) == [
        "x/a.txt",
        "x/deep/b[1].txt",
        "y/a.txt",
        "y/c.md",
    ]
    assert list(contents(f"{tmp_path}/**/*.txt")) == ["x/a.txt", "x/deep/b[1].txt", "y/a.txt"]
    assert list(contents(tmp_path / "x/deep/b[1].txt")) == ["b[1].txt"]
    with pytest.raises(wl.WordlawsError, match="no such file"):
        contents(tmp_path / "z")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes and links")
def test_pipes_and_links(tmp_path):
    (tmp_path / "a.txt").write_text("text")
    (tmp_path / "b.txt").symlink_to("a.txt")
    (tmp_path / "c.txt").symlink_to("gone")
    os.mkfifo(tmp_path / "d.txt")
    assert list(contents(tmp_path).values()) == ["text", "text", *["is not a regular file"] * 2]


def test_other_file_systems(tmp_path, passages):
    with zipfile.ZipFile(tmp_path / "books.zip", "w") as archive:
        archive.writestr("books/a.txt", passages[0])
    fsspec.filesystem("memory").pipe("/shelf/a.txt", passages[0].encode())
    words = sum(wl.Text.from_string(passages[0]).counts().values())
    for number, location in enumerate([f"zip://books::{tmp_path}/books.zip", "memory://shelf"]):
        assert wl.corpus(location, tmp_path / str(number), measures=[]).words == words


def test_secrets_are_never_shown():
    assert without_secrets("ftp://me:p@ss@localhost/a.txt?token=x") == "ftp://localhost/a.txt"


@pytest.mark.parametrize(
    "table",
    [
        "file,genre\nx/a.txt,poem\nb.txt,law\n",
        "Books\n\ngenre;name\r\npoem;A\r\nlaw;b\r\n",
        "path\tgenre\nC:\\all\\x\\a.txt\tpoem\n./y/b.txt\tlaw\n",
    ],
)
def test_metadata_finds_its_key(tmp_path, table):
    (tmp_path / "facts.csv").write_text(table, encoding="utf-8")
    assert read_metadata(tmp_path / "facts.csv", ["x/a.txt", "y/b.txt", "c.txt"])[0] == {"genre": ["poem", "law", None]}


@pytest.mark.parametrize(
    ("table", "documents", "genres"),
    [
        ("file,genre\nx/a.txt,poem\n", ["x/a.txt", "y/a.txt"], ["poem", None]),
        ("file,genre\nC# notes,law\n", ["C# notes.txt"], ["law"]),
        ("no,id,genre\n1,2,poem\n2,1,law\n", ["1.txt", "2.txt"], ["law", "poem"]),
        ("a,b,genre\n1,2.txt,poem\n2,1.txt,law\n", ["1.txt", "2.txt"], ["law", "poem"]),
        ("id,genre\n7.0,poem\n12,law\n", ["007.txt", "t.csv#12"], ["poem", "law"]),
    ],
)
def test_metadata_goes_to_the_right_document(tmp_path, table, documents, genres):
    (tmp_path / "facts.csv").write_text(table, encoding="utf-8")
    assert read_metadata(tmp_path / "facts.csv", documents)[0]["genre"] == genres


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("f,g\nz,1\n", "no column names"),
        ("f,g\na,1\na,1\na,2\n", "several rows"),
        ("f,g\na,z\nz,a\n", "both 'f' and 'g'"),
        ("PAR1 and no more", "not Parquet"),
    ],
)
def test_unusable_metadata_is_refused(tmp_path, table, cause):
    (tmp_path / "facts.csv").write_text(table, encoding="utf-8")
    with pytest.raises(wl.WordlawsError, match=cause):
        read_metadata(tmp_path / "facts.csv", ["a.txt"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_encoding_other_than_utf_8_is_named(tmp_path, encoding):
    said = "Le garçon était déjà là, près de la fenêtre où il rêvait à « l’été » – “enfin”…"
    table, folder = tmp_path / "posts.csv", tmp_path / "files"
    table.write_text("text,side\n" + "".join(f'"{said} {at}",{"ab"[at % 2]}\n' for at in range(8)), encoding)
    for side in "ab":
        (folder / side).mkdir(parents=True)
        (folder / side / "one.txt").write_text(f"{said} {side} " * 9, encoding)
    for given, name, options in ((table, "posts.csv", {"group_by": "side"}), (folder, "a/one.txt", {})):
        study = wl.corpus(given, tmp_path / "out", **options)
        assert set(study.table["encoding"]) == {encoding}
        for notes in (study.notes, wl.compare(given, **options).notes):
            named = [note for note in notes if note.startswith(f"{name}: Read in the encoding {encoding}.")]
            assert len(named) == (encoding != "utf-8")
