"""Reading Korean, Japanese, Chinese and Thai, beside the bare analysers fed a line at a time."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import harness

# isort: split
import rjieba
import sudachipy
from icu4py.breakers import WordBreaker
from kiwipiepy import Kiwi

import wordlaws as wl

THAI = "นักเรียนอ่านหนังสือในห้องสมุดทุกวัน แมวกินปลาที่ตลาดใกล้บ้าน วันนี้อากาศดีมาก\n"
AGREEMENT = 0.02


def compare(job: str, path: Path, peer: str, analyse: Callable[[], Iterable[Iterable[tuple[str, str]]]]) -> None:
    """`analyse` gives the spelling and tag of each morpheme, which is the least that a count needs."""
    text = wl.read(path, workers=1).in_scheme("morphemes")
    theirs = sum(any(map(str.isalnum, word)) for line in analyse() for word, _ in line)
    assert abs(text.word_frequencies().sum() / theirs - 1) < AGREEMENT, job
    ours = harness.best_time(lambda: wl.read(path, workers=1))
    harness.report(job, ours, peer, harness.best_time(analyse), "at most 1.3x", cost=True)


def main(scratch: Path) -> None:
    data = harness.data_folder()
    korean, thai = scratch / "korean.txt", scratch / "thai.txt"
    korean.write_bytes(b"\n".join(path.read_bytes() for path in sorted(data.glob("korean/novel_0*.txt"))))
    thai.write_text(THAI * 10_000, encoding="utf-8")
    japanese, chinese = data / "books/ja_kokoro_utf8.txt", data / "books/zh_xiyouji.txt"

    def lines(path: Path) -> list[str]:
        return path.read_text(encoding="utf-8").splitlines()

    kiwi = Kiwi(num_workers=1)
    compare(
        "Read Korean novels",
        korean,
        "Kiwi",
        lambda: [[(each.form, each.tag) for each in kiwi.tokenize(line)] for line in lines(korean)],
    )
    one, two = (harness.best_time(lambda count=count: wl.read(korean, workers=count)) for count in (1, 2))
    harness.report("Read Korean novels on two cores", two, "one core", one, "at least 1.6x")

    sudachi = sudachipy.Dictionary().tokenizer()
    compare(
        "Read Kokoro",
        japanese,
        "Sudachi",
        lambda: [
            [(each.surface(), each.part_of_speech_id()) for each in sudachi.tokenize(line)] for line in lines(japanese)
        ],
    )
    compare("Read Journey to the West", chinese, "rjieba.tag", lambda: list(map(rjieba.tag, lines(chinese))))
    compare(
        "Read 10,000 lines of Thai",
        thai,
        "ICU",
        lambda: [[(word, "") for word in WordBreaker(thai.read_text(encoding="utf-8"), "th")]],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
