import io
import json
import zipfile

import pytest
from sample_files import ABSTRACT, BODY, KEYWORDS, MANUSCRIPTS, TITLE, column, docx, pdf

from keyphrase_hf import read_documents
from keyphrase_hf.documents.manuscripts.labels import keyword_list

TEXT = f"{ABSTRACT}\n\nIntroduction\n\n{BODY}"


def test_real_papers(shared):
    folder = shared / "manuscripts"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        [found] = read_documents(folder / name)
        assert (found["title"], found["keyphrases"]) == (expected["title"], expected["keyphrases"])
        assert found["abstract"].startswith(expected["abstract_starts"]), name
        for noise in (
            "Keywords",
            "Key words",
            "\\",
            "ﬁ",
            "Page 2 of",
            "The Author(s)",
            "References",
        ):
            assert noise not in found["abstract"], (name, noise)


def test_a_folder_gives_each_format_s_title_text_and_keywords(tmp_path):
    for name, content in MANUSCRIPTS.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (tmp_path / "README.md").write_text("# My papers", encoding="utf-8")
    (tmp_path / "paper_files").mkdir()
    (tmp_path / "paper_files" / "advert.html").write_text("<html>Buy now", encoding="utf-8")
    found = {
        d["id"]: (d["title"], d["abstract"], d["keyphrases"]) for d in read_documents(tmp_path)
    }
    assert found == {str(tmp_path / name): (TITLE, TEXT, KEYWORDS) for name in MANUSCRIPTS}


@pytest.mark.parametrize(
    "name", ["paper.pdf", "paper.docx", "paper.html", "paper.xml", "paper.tex"]
)
def test_recognised_by_content(read, name):
    assert read(MANUSCRIPTS[name], "download")[0]["abstract"] == TEXT


LEFT = "The moss on the north-facing slopes grew\nthickest where the slates of the north-\n"
LEFT += "facing roofs were cracked by the win-\nter frosts, and it spread over the whole of"
RIGHT = "the roof within three years of the first\nsurvey, which we made with a long ladder\n"
RIGHT += "and with a steel frame of one square foot\nthat we laid on the slates at every corner."


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_and_their_hyphens(read, across):
    lines = column(50, 600, LEFT) + column(310, 600, RIGHT)
    lines = sorted(lines, key=lambda line: -line[1]) if across else lines
    [found] = read(pdf([(50, 730, 16, TITLE), *lines]), "a.pdf")
    expected = f"{LEFT}\n{RIGHT}".replace("win-\n", "win").replace("-\n", "-").replace("\n", " ")
    assert (found["title"], found["abstract"]) == (TITLE, expected)


def test_line_numbers_are_dropped(read):
    lines = column(60, 600, f"{ABSTRACT} {BODY} {BODY.lower()}", 35)
    numbered = [(x, y, size, f"{n} {text}") for n, (x, y, size, text) in enumerate(lines, 2)]
    [found] = read(pdf([(60, 730, 16, f"1 {TITLE}"), *numbered]), "a.pdf")
    assert (found["title"], found["abstract"]) == (TITLE, f"{ABSTRACT} {BODY} {BODY.lower()}")


_LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
UNREADABLE = {
    "scan.pdf": (pdf([], [(300, 30, 8, "2")]), "no text, as with a scan"),
    "locked.pdf": (pdf([(50, 700, 10, BODY)], trailer=_LOCK), "locked"),
    "cut.pdf": (MANUSCRIPTS["paper.pdf"][:200], "damaged"),
    "cut.docx": (MANUSCRIPTS["paper.docx"][:9000], "not a readable Word file"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    "empty.docx": (docx(), "no text"),
    "empty.html": ("<html><script>start()</script></html>", "no text"),
    "open.tex": (r"\title{Moss \begin{document}", "} is missing"),
    "unended.tex": (r"Moss \begin{figure} and all the rest", "'figure' is never ended"),
    "colon.md": ("---\ntitle: Moss: a survey\n---\nText.", "YAML, near line 2"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_paper_is_refused_by_name(read, name):
    content, cause = UNREADABLE[name]
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_an_unreadable_paper_can_be_skipped(read, caplog):
    assert read(UNREADABLE["cut.docx"][0], "cut.docx", skip_bad=True) == []
    assert "Skipped 1 bad record(s) of 1" in caplog.text


def test_latex_includes_files_of_its_own_folder_only(tmp_path, caplog):
    (folder := tmp_path / "paper").mkdir()
    (secret := tmp_path / "secret.tex").write_text("Secret.", encoding="utf-8")
    (folder / "link.tex").symlink_to(secret)
    (folder / "body.tex").write_text(r"Z\"urich has CO$_2$ and $\alpha$-helices.", encoding="utf-8")
    (folder / "main.tex").write_text(
        r"\documentclass{article}\title{Moss}\begin{document}\input{body}"
        rf"\input{{../secret}}\input{{{secret.as_posix()}}}\include{{link}}\end{{document}}",
        encoding="utf-8",
    )
    [found] = read_documents(folder)
    assert (found["title"], found["abstract"]) == ("Moss", "Zürich has CO2 and α-helices.")
    assert caplog.text.count("not in its folder") == 3


def test_word_s_tracked_changes_count_as_accepted(read):
    changes = b"<w:t>A </w:t></w:r><w:del><w:r><w:delText>dry</w:delText></w:r></w:del>"
    changes += b"<w:ins><w:r><w:t>wet</w:t></w:r></w:ins><w:r><w:t> roof is what moss likes.</w:t>"
    with (
        zipfile.ZipFile(io.BytesIO(docx((TITLE, None), ("X", None)))) as source,
        zipfile.ZipFile(content := io.BytesIO(), "w") as changed,
    ):
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(b"<w:t>X</w:t>", changes))
    [found] = read(content.getvalue(), "a.docx")
    assert (found["title"], found["abstract"]) == (TITLE, "A wet roof is what moss likes.")


@pytest.mark.parametrize(
    "body",
    [
        "Keywords are chosen by the authors, or by us.\n\nAbstract art is not our subject.",
        "We count the moss.\n\nKeyword Extraction\n\nIt is done by hand.",
        f"{' '.join([BODY] * 15)}\n\nSummary\n\nThe moss fell back.",
    ],
)
def test_running_text_is_not_taken_for_a_label(read, body):
    [found] = read(f"# Notes\n\n{body}", "a.md")
    assert (found["title"], found["abstract"], found["keyphrases"]) == ("Notes", body, [])


@pytest.mark.parametrize("separator", [", ", "; ", " · ", " — ", " – ", ". ", "\n", " | ", ",\n"])
def test_keywords_in_any_style(separator):
    phrases = ["moss cover", "2,4-D", "E. coli"] if separator != "\n" else KEYWORDS
    phrases = KEYWORDS if separator == ". " else phrases
    assert keyword_list(f"Index Terms—{separator.join(phrases)}.") == phrases
