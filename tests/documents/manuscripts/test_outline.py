import pytest
from sample_files import ABSTRACT, BODY, CITED, TITLE, docx

from keyphrase_hf.documents.manuscripts.labels import keyword_list

SOLAR = "The solar panel programme has paid for itself."


@pytest.mark.parametrize("heading", ["Reference", "References", "Funding", "Acknowledgements"])
def test_a_report_keeps_every_section(read, heading):
    parts = [BODY, heading, SOLAR, "Buildings", "We thank the sun, which powers the gym."]
    files = {
        "a.md": f"# {TITLE}\n\n{BODY}\n\n## {heading}\n\n" + "\n\n".join(parts[2:]),
        "a.docx": docx((TITLE, "Title"), *((text, None) for text in parts)),
        "a.html": f"<h1>{TITLE}</h1><p>{BODY}<section id={heading.lower()}><h2>{heading}</h2>"
        + "<p>".join(["", *parts[2:]]),
    }
    for name, content in files.items():
        assert read(content, name)[0]["abstract"].split("\n\n") == parts, name


def test_a_paper_loses_its_back_matter_and_keeps_what_follows(read):
    back = ["Acknowledgements", "We thank the roofers.", "References", CITED, CITED]
    parts = [f"Abstract: {ABSTRACT}", "Introduction", BODY, *back, "Buildings", SOLAR]
    [found] = read(docx((TITLE, "Title"), *((text, None) for text in parts)), "a.docx")
    assert found["abstract"].split("\n\n") == [ABSTRACT, "Introduction", BODY, "Buildings", SOLAR]


def test_a_section_is_not_furniture_for_its_heading_s_words(read):
    page = f"<h1>{TITLE}</h1><p>{BODY}<p>{ABSTRACT}<div id=related-links><p>Buy now</div>"
    page += f"<section id=related-work><h2>2 Related work</h2><p>{SOLAR}</section>"
    assert (
        read(page, "a.html")[0]["abstract"] == f"{BODY}\n\n{ABSTRACT}\n\n2 Related work\n\n{SOLAR}"
    )


def test_what_comes_before_a_summary_is_kept(read):
    [found] = read(f"# {TITLE}\n\nJo Roe\n\n{SOLAR}\n\n## Summary\n\n{BODY}", "a.md")
    assert found["abstract"] == f"{BODY}\n\n{SOLAR}"


def test_only_codes_make_a_classification(read):
    text = "MSC therapy is stored in the PACS of the clinic."
    [found] = read(f"# {TITLE}\n\n{BODY}\n\nMSC 2020: 05C10\n\nJEL Q42, Q48\n\n{text}", "a.md")
    assert found["abstract"] == f"{BODY}\n\n{text}"
    assert keyword_list("stem cells, MSC, bone PACS 87.19") == ["stem cells", "MSC", "bone"]


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_a_wrapped_line_of_chinese_gains_no_space(read, name):
    assert (
        read("<h1>屋顶</h1><p>北坡的苔\n藓长得最快。", name)[0]["abstract"]
        == "北坡的苔藓长得最快。"
    )
