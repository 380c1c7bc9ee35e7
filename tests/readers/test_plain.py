import bz2
import gc
import gzip
import io
import lzma
import random
import subprocess
import sys
import tarfile
import unicodedata

import pytest
from hypothesis import given, strategies as st
from readers.documents import CHAPTER, extract, words, zipped

import wordlaws as wl
from wordlaws.readers.account import Account
from wordlaws.readers.documents.gutenberg import without_boilerplate
from wordlaws.readers.files import archive, source
from wordlaws.readers.files.encoding import decode

PROSE = "\n\n".join(CHAPTER)
UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le"
SAMPLES = {
    "학생이 책을 읽는다": f"cp949 euc-kr {UNICODE}",
    "猫が魚を食べた。": "shift_jis euc-jp iso2022_jp utf-16",
    "我们在学习中文。": "gbk gb18030",
    "café au lait": f"latin-1 {UNICODE}",
    "Über den Wolken": "latin-1",
    "She said “don’t” — twice.": "cp1252",
    "Привет, как твои дела?": "cp1251 koi8-r utf-16-le",
    "किताब पढ़ो और फिर घर जाओ": "utf-16-le",
    "猫が\0魚を食べた": "utf-8",
    "one\0two " + "three " * 30: "ascii",
    "MZ is no program": "ascii",
}
BODY = "It was a sound\nProduced by the wind in the trees.\n"
BOOK = (
    "The Project Gutenberg eBook of Wind\n\n*** START OF THE PROJECT GUTENBERG EBOOK WIND ***\n"
    f"{BODY}*** END OF THE PROJECT GUTENBERG EBOOK WIND ***\nThe licence.\n"
)


@pytest.mark.parametrize(("text", "encoding"), [(text, each) for text in SAMPLES for each in SAMPLES[text].split()])
def test_short_files_in_common_encodings(text, encoding):
    assert decode(text.encode(encoding), name="a") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_encoding_is_found_after_a_long_stretch_of_ascii(encoding):
    text = "plain words " * 200_000 + "Le garçon a déjà mangé à l'école."
    document = extract(text.encode(encoding))
    assert document.text == text
    assert document.origin.encoding != "ascii"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_characters_and_line_ends_that_straddle_blocks(monkeypatch, encoding):
    monkeypatch.setattr(source, "BLOCK_BYTES", 101)
    text = "학생이 책을 읽는다\r\n" * 100
    assert extract(text.encode(encoding)).text == text.replace("\r", "")


def test_colour_codes_are_not_words():
    assert words(b"a \x1b[1;31mred\x1b[0m word") == ["a", "red", "word"]


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: zipped({"a/book.txt": data, "__MACOSX/a/._book.txt": b"\0", "a/cover.png": b""}),
        lambda data: gzip.compress(zipped({"book.txt": data})),
    ],
)
def test_compressed_files_whole_and_truncated(pack):
    packed = pack(PROSE.encode())
    assert extract(packed).text == PROSE
    with pytest.raises(wl.WordlawsError, match=r"^file: .*truncated"):
        extract(packed[: len(packed) // 2])


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lambda data: zipped({"a.txt": data})])
def test_a_bomb_is_refused(monkeypatch, pack):
    monkeypatch.setattr(archive, "FREE_EXPANSION_BYTES", 1 << 20)
    with pytest.raises(wl.WordlawsError, match="expands past the limit"):
        extract(pack(b"a " * (1 << 20)))


def tarred():
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("a.txt"))
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "empty"),
        (gzip.compress(b""), {}, "empty"),
        (b" \n... !", {}, "no words"),
        (random.Random(0).randbytes(5000), {}, "binary"),
        (bytes(5000), {}, "binary"),
        (b"\x7fELF\x02\x01\x01" + bytes(50), {}, "binary"),
        (zipped({"a.txt": "a", "b.txt": "b"}), {}, "2 files"),
        (tarred(), {}, "tar archive"),
        ("학생이 책을 읽는다".encode()[:-1], {}, "truncated"),
        ("학생이 책을".encode("cp949"), {"encoding": "utf-8"}, "not valid utf-8"),
        (b"words", {"encoding": "hex"}, "not an encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("reader", [wl.read, wl.count_words])
def test_bad_input_names_the_file_and_the_cause(reader, data, options, cause):
    with pytest.raises(wl.WordlawsError, match=f"^my.txt: .*{cause}"):
        reader(io.BytesIO(data), name="my.txt", **options)


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(wl.WordlawsError, match=r"gone\.txt: no such file"):
        wl.read(tmp_path / "gone.txt")
    with pytest.raises(wl.WordlawsError, match="is a folder"):
        wl.read(tmp_path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"to be or not to be"))))
    assert wl.read("-").counts() == {"to": 2, "be": 2, "or": 1, "not": 1}


def test_gutenberg_boilerplate_is_cut_and_noted(tmp_path):
    (tmp_path / "wind.txt").write_text(BOOK, newline="\r\n", encoding="utf-8")
    assert wl.extract(tmp_path / "wind.txt").text == BODY
    assert wl.extract(tmp_path / "wind.txt", keep_boilerplate=True).text == BOOK
    for result in (wl.read(tmp_path / "wind.txt"), wl.count_words(tmp_path / "wind.txt")):
        assert result.origin.name == "wind.txt"
        assert "Gutenberg" in result.origin.notes[0]


def test_books_joined_end_to_end_all_count():
    wrapped = BOOK.replace("EBOOK WIND ***", "EBOOK WIND AND\nRAIN ***")
    assert extract((BOOK + wrapped + BOOK).encode()).text == BODY * 3


@given(st.lists(st.integers(0, 3000)))
def test_the_cut_does_not_depend_on_where_pieces_end(cuts):
    body = BODY * 20
    books = BOOK.replace(BODY, body) * 2
    edges = [0, *sorted(cuts), len(books)]
    pieces = map(books.__getitem__, map(slice, edges, edges[1:]))
    assert "".join(without_boilerplate(pieces, Account())) == body * 2


def test_counts_of_real_books(data, reference):
    for name, known in reference["books"].items():
        counted = wl.count_words(data / "books" / name)
        # The reference counts an address, or the halves of a broken word, as several words.
        assert (counted.words, counted.types) == pytest.approx((known["words"], known["types"]), rel=0.002)


def test_korean_in_any_form_gives_the_same_words(data):
    text = (data / "korean/novel_01.txt").read_text(encoding="utf-8").encode("cp949", "ignore").decode("cp949")
    forms = [
        text.encode(),
        unicodedata.normalize("NFD", text).encode(),
        text.encode("cp949"),
        text.encode("utf-16"),
    ]
    first, *others = (wl.read(io.BytesIO(form), split="whitespace").tokens() for form in forms)
    assert others == [first] * 3


def test_reading_leaves_nothing_for_the_collector(book):
    wl.read(book)
    gc.collect()
    wl.read(book)
    assert gc.collect() == 0  # a cycle would hold each document's bytes through a corpus run


def test_counting_does_not_hold_the_text(peak_bytes):
    def peak(megabytes):
        file = io.BytesIO(PROSE.encode() * 1600 * megabytes)
        return peak_bytes(lambda: wl.count_words(file, workers=1))

    assert peak(6) + 5e6 > peak(30)


def test_plain_text_imports_no_document_library(tmp_path):
    (tmp_path / "a.txt").write_text(PROSE, encoding="utf-8")
    script = "import sys, wordlaws; wordlaws.extract(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.txt"], text=True).split()
    assert not {"pypdfium2", "selectolax", "PIL", "tesserocr", "scipy", "numba"} & set(loaded)


def test_many_short_texts_are_worth_compiling_for():
    script = (
        "import sys, wordlaws as wl\n"
        "for count in (1, 100):\n"
        "    [wl.Text.from_string('A short text.') for _ in range(count)]\n"
        "    print('numba' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["False", "True"]
