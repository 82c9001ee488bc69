import pytest
from sample_files import ABSTRACT, BODY, TITLE, column, pdf

from keyphrase_hf.documents.manuscripts import pdf as pdf_reader

PAPER = [
    (50, 730, 16, TITLE),
    (50, 710, 11, "Jo Roe"),
    *column(50, 680, f"Abstract. {ABSTRACT}"),
    (50, 610, 12, "Introduction"),
    *column(50, 590, BODY),
]
TEXT = f"{ABSTRACT}\n\nIntroduction\n\n{BODY}"


@pytest.fixture
def read_lines(read, monkeypatch):
    """Pages as PDFium would give them, in any script: each line a text, or a text and its size."""

    def placed(number, line):
        text, size = (line, 10) if isinstance(line, str) else line
        width = sum(size if letter > "\u2e80" else size / 2 for letter in text)
        return [text, 50, 50 + width, 700 - 13 * number, size, False]

    def read_lines(*pages):
        found = [[placed(*line) for line in enumerate(page)] for page in pages]
        metadata = {"Title": "", "Keywords": ""}
        monkeypatch.setattr(
            pdf_reader, "_extract", lambda _: {"pages": found, "metadata": metadata}
        )
        return read(b"%PDF", "a.pdf")[0]

    return read_lines


def with_letters(content, letters):
    """The PDF with its font's A, B, C and so on standing for these UTF-16 codes."""
    pairs = "".join(f"<{65 + at:02X}><{code}>" for at, code in enumerate(letters))
    table = (
        f"1 begincodespacerange<00><FF>endcodespacerange {len(letters)} beginbfchar{pairs}endbfchar"
    )
    stream = f"99 0 obj<</Length {len(table)}>>stream\n{table}\nendstream endobj\n"
    content = content.replace(b"/BaseFont", b"/ToUnicode 99 0 R/BaseFont")
    return content.replace(b"xref\n0", stream.encode() + b"xref\n0")  # PDFium rebuilds the table


CHINESE = "我们连续三年观测了石板屋顶上苔藓的生长。结果表明北坡的苔藓覆盖率增加了一倍。"


@pytest.mark.parametrize(
    "label", ["摘要：", "摘 要：", "【摘要】", "［内容提要］", "概要：", "あらまし "]
)
def test_chinese_and_japanese_abstracts(read_lines, label):
    text = label + CHINESE * 3
    found = read_lines(
        [
            ("屋顶的苔藓", 16),
            ("山田太郎", 12),
            *(text[at : at + 21] for at in range(0, len(text), 21)),
        ]
    )
    assert (found["title"], found["abstract"]) == ("屋顶的苔藓", CHINESE * 3)


@pytest.mark.parametrize(
    "lines",
    [
        ["关键词：苔藓；石板屋顶；覆盖率", "中图分类号：Q94 文献标志码：A"],
        ["关键词：苔藓；石板屋顶；覆盖率中图分类号：Q94"],
        ["[关键词] 苔藓 石板屋顶 覆盖率", "[中图分类号] Q94"],
        ["キーワード：苔藓、石板屋顶、覆盖率．"],
        ["关键词：苔藓；石板屋顶；覆盖率", "1 引言"],
    ],
)
def test_chinese_and_japanese_keywords(read_lines, lines):
    found = read_lines([("屋顶的苔藓", 16), f"摘要：{CHINESE}", *lines])
    assert found["keyphrases"] == ["苔藓", "石板屋顶", "覆盖率"]
    assert found["abstract"].removesuffix("\n\n1 引言") == CHINESE


def test_a_chinese_keyword_and_paragraph_go_on_past_a_line_and_a_page(read_lines):
    found = read_lines(
        [
            ("屋顶的苔藓", 16),
            "关键词：苔藓；覆盖率；石板",
            "屋顶",
            ("1 引言", 12),
            "北坡" * 20 + "的苔",
        ],
        ["藓长得最快。", CHINESE],
    )
    assert found["keyphrases"] == ["苔藓", "覆盖率", "石板屋顶"]
    assert "的苔藓长得最快。" in found["abstract"]


def test_korean_words_are_joined_and_its_spaces_kept(read_lines):
    lines = [
        "본 연구에서는 지붕의 이끼를",
        "조사하였다. 북쪽 지붕에서 이",
        "끼가 가장 빠르게 자라는 것",
    ]
    lines += ["을 확인하였다."]
    found = read_lines([("지붕의 이끼", 16), "홍길동", "요 약", *lines, "주제어: 이끼, 지붕"])
    assert found["abstract"] == f"{lines[0]} {''.join(lines[1:])}"
    assert found["keyphrases"] == ["이끼", "지붕"]


def test_justified_chinese_gains_no_spaces(read):
    page = [(50 + 12 * at, 700, 10, letter) for at, letter in enumerate("ABC" * 9)]
    [found] = read(with_letters(pdf(page), ["82D4", "85D3", "3002"]), "a.pdf")
    assert found["abstract"] == "苔藓。" * 9


def test_vertical_writing(read):
    page = [(300 - 15 * (at // 16), 700 - 10 * (at % 16), 10, c) for at, c in enumerate("ABC" * 15)]
    [found] = read(with_letters(pdf(page), ["82D4", "85D3", "3002"]), "a.pdf")
    assert found["abstract"] == "苔藓。" * 15


def test_half_a_surrogate_is_no_letter(read):
    keywords = "moss, slate".encode("utf-16-be").hex()
    stated = f"98 0 obj<</Title<FEFFD835>/Author<FEFFDC00>/Keywords<FEFF{keywords}D835>>>endobj\n"
    page = [(50, 730, 16, TITLE), (50, 700, 10, "We saw A moss and BC grow on the roof.")]
    content = pdf(page, trailer="/Info 98 0 R").replace(b"xref\n0", stated.encode() + b"xref\n0")
    [found] = read(with_letters(content, ["D835", "D835", "DC65"]), "a.pdf")
    assert found["abstract"] == "We saw moss and 𝑥 grow on the roof."
    assert found["keyphrases"] == ["moss", "slate"]


COVERS = {
    "citation": [f"Cite as: Roe, J. 2019. {TITLE}. Roofs 4.", "https://example.org/7"],
    "terms": ["Accepted manuscript", "General rights", "Take down policy", "Download date: today"],
    "abstract": [TITLE, f"Abstract: {ABSTRACT}", "Originally published in Roofs, 2019."],
}


@pytest.mark.parametrize("name", COVERS)
def test_a_cover_sheet_is_passed_over(read, name):
    cover = [(50, 760, 22, "Eastbank Research Portal"), *column(50, 700, "\n".join(COVERS[name]))]
    [found] = read(pdf(cover, PAPER), "a.pdf")
    assert (found["title"], found["abstract"]) == (TITLE, TEXT)


def test_a_first_page_with_a_repository_s_stamp_is_no_cover(read):
    stamp = "Accepted manuscript, downloaded from our repository in 2019. See the terms of use."
    [found] = read(pdf([*PAPER, (50, 40, 7, stamp)], column(50, 700, BODY)), "a.pdf")
    assert (found["title"], found["abstract"]) == (TITLE, f"{TEXT}\n\n{BODY}")


def test_a_first_page_that_names_the_next_section_is_no_cover(read):
    opening = "The copper flashing trial of 2019 is at https://example.org for all to see."
    pages = [(50, 730, 16, TITLE), (50, 700, 10, opening)], [(50, 730, 14, "Copper flashing trial")]
    [found] = read(pdf(pages[0], pages[1] + column(50, 700, BODY)), "a.pdf")
    assert found["title"] == TITLE and found["abstract"].startswith(opening)


ENTRIES = ["Introduction", "The roofs", "The moss", "Results", "Outlook", "References"]


@pytest.mark.parametrize(
    ("heading", "leader"),
    [("Contents", " . . . . . . "), ("Inhalt", " "), ("Overview", "........."), ("目 录", "…………")],
)
def test_a_table_of_contents_is_left_out(read_lines, heading, leader):
    rows = [f"{entry}{leader}{3 * page + 1}" for page, entry in enumerate(ENTRIES)]
    found = read_lines(
        [(TITLE, 16), f"Abstract. {ABSTRACT}"], [(heading, 12), *rows], [("Chapter 1", 12), BODY]
    )
    assert found["abstract"].replace("Overview\n\n", "") == f"{ABSTRACT}\n\nChapter 1\n\n{BODY}"


def test_a_price_list_is_no_table_of_contents(read_lines):
    prices = {"Slates": 90, "Copper": 400, "Ladder": 35, "Nails": 4, "Frame": 12, "Brush": 3}
    found = read_lines([(TITLE, 16), BODY, *(f"{k} ........ {v}" for k, v in prices.items())])
    assert all(name in found["abstract"] for name in prices) and ".." not in found["abstract"]


def test_a_manual_goes_on_after_a_heading_called_reference(read_lines):
    found = read_lines([(TITLE, 16), ("It is a short guide to moss.", 14), "Reference", BODY, BODY])
    assert found["abstract"].count(BODY) == 2
