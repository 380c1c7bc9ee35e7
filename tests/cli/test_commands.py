import gzip
import json
import os
import re
import subprocess
import sys

import pytest
from python_calamine import CalamineWorkbook

import wordlaws as wl
from wordlaws import cli
from wordlaws.cli.output import command_line


def command(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **options)


@pytest.mark.parametrize("words", ["", *cli._COMMANDS, *(f"simulate {name}" for name in cli._SIMULATIONS)])
def test_help_imports_nothing_heavy(words):
    helped = command("-X", "importtime", "-m", "wordlaws", *words.split(), "--help", text=True)
    imported = {line.rpartition("|")[2].strip() for line in helped.stderr.splitlines()}
    assert (helped.returncode, "Usage" in helped.stdout, "cyclopts" in imported) == (0, True, True)
    assert not imported & {"numba", "scipy", "polars"}


def test_only_the_first_run_compiles(prose, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    packed = gzip.compress(prose.encode("utf-16"))
    first, second = (command("-m", "wordlaws", "count", "-", "--json", input=packed, env=environment) for _ in "12")
    assert (b"Compiling" in first.stderr, b"Compiling" in second.stderr) == (True, False)
    assert json.loads(second.stdout)["counts"] == wl.Text.from_string(prose).counts()


def test_demo(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, printed, _ = run("demo")
    assert (status, "zeta_rho" in printed) == (0, True)
    assert "Findings" in (tmp_path / "wordlaws-demo.html").read_text(encoding="utf-8")


def test_json_is_the_librarys_result_on_any_number_of_workers(run, book, tmp_path):
    _, printed, _ = run("analyze", book, "--json", "--workers", 1, "-o", tmp_path / "a.json", "-o", tmp_path / "a.xlsx")
    expected = wl.analyze(wl.read(book), workers=3).to_dict()
    expected["recipe"]["command"] = "wordlaws analyze book.txt --json --workers 1 -o a.json -o a.xlsx"
    assert json.loads(printed) == expected == wl.load(tmp_path / "a.json")
    assert {"summary", "ranks", "vertices"} <= set(CalamineWorkbook.from_path(tmp_path / "a.xlsx").sheet_names)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_fit_reads_what_count_writes(run, book, tmp_path, suffix):
    run("count", book, "-o", tmp_path / f"counts.{suffix}")
    fitted = json.loads(run("fit", tmp_path / f"counts.{suffix}", "--json", "-o", tmp_path / "fit.html")[1])
    expected = wl.analyze(wl.read(book), parts=["frequency"]).frequency
    assert (fitted["alpha"], fitted["xmin"], fitted["p_value"]) == (
        expected.alpha,
        expected.xmin,
        expected.p_value,
    )


def test_fit_on_published_samples(run, data, reference):
    for name in ("words.txt", "blackouts.txt", "cities.txt", "fires.txt", "quakes.txt"):
        expected = {key: value for key, value in reference["samples"][name].items() if key != "paper"}
        kind = "--discrete" if expected["discrete"] else "--continuous"
        fitted = json.loads(run("fit", data / "samples" / name, kind, "--replicates", 0, "--json")[1])
        assert {key: fitted[key] for key in expected} == pytest.approx(expected, rel=1e-6)


def test_a_stop_list(run, tmp_path):
    (tmp_path / "stop.txt").write_text("The\r\nof, a\r\n", encoding="utf-16")
    (tmp_path / "text.txt").write_text("The end of a tale")
    counted = json.loads(run("count", tmp_path / "text.txt", "--stop-words", tmp_path / "stop.txt", "--json")[1])
    assert counted["counts"] == {"end": 1, "tale": 1}


@pytest.mark.parametrize("name", ["analyze", "count", "fit", "network", "cohesion", "models", "compounds"])
@pytest.mark.parametrize("content", [None, b"", b" \n", bytes(range(256)) * 20])
def test_bad_input_gets_one_line(run, tmp_path, name, content):
    path = tmp_path / "bad[red].txt"
    if content is not None:
        path.write_bytes(content)
    status, printed, said = run(name, path)
    assert (status, printed, said.count("\n")) == (1, "", 1)
    assert path.name in said


@pytest.mark.parametrize("content", ["word", "word " * 3000, "a b", "One two two. Three three three!" * 9])
@pytest.mark.parametrize("name", ["analyze", "cohesion", "network"])
def test_tiny_texts_give_missing_figures_with_reasons(run, tmp_path, name, content):
    (tmp_path / "tiny.txt").write_text(content, encoding="utf-8")
    status, printed, _ = run(name, tmp_path / "tiny.txt", "--json", "-o", tmp_path / "tiny.html")
    assert status == 0
    assert '_missing": "' in printed
    findings = (tmp_path / "tiny.html").read_text(encoding="utf-8").partition("<main>")[2].partition("</main>")[0]
    assert not re.findall(r"\b(nan|inf|None)\b", findings)


@pytest.mark.parametrize(
    "options",
    ["--seed -1", "--workers 0", "--replicates 99999999999", "--only nothing", "-o out.doc", "--frist 5"],
)
def test_bad_options_get_one_line(run, book, options):
    status, printed, said = run("analyze", book, *options.split())
    assert (status > 0, printed, said.count("\n")) == (True, "", 1)


def test_a_report_names_no_folder_or_password():
    given = "x /me/a.txt --group g=/x/*.txt --output=out/dir/ ftp://me:pw@localhost s3://b/k.csv?s=1 --pattern a/b"
    given += " --scheduler localhost:8786 --scheduler=localhost:8786"
    assert (
        command_line(given.split()) == "wordlaws x a.txt --group 'g=*.txt' --output=dir localhost k.csv --pattern a/b"
    )


def test_an_input_is_never_overwritten(run, tmp_path):
    path = tmp_path / "cdf.csv"
    path.write_text(content := "\n".join(str(1000 // rank) for rank in range(1, 200)))
    (tmp_path / "link.csv").hardlink_to(path)  # Windows keeps symbolic links for administrators
    for options in (["-o", path], ["-o", tmp_path / "link.csv"], ["--figures", tmp_path]):
        assert "is also an input" in run("fit", path, "--replicates", 0, *options)[2]
    assert path.read_text() == content
