import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_hf import find_keyphrases
from keyphrase_hf.tokenization.matter import _not_matter

OPENING = "Tides\n" + "The estuary was surveyed at low water on every day of the spring. " * 9
CITING = f"{OPENING}\nOthers did so too [1], on sand [2, 3] and on mud [4]."
SOLAR = "The solar panel programme began in May 2021, and it has paid for itself."


def matter(text):
    kept = list(text)
    for start, end in _not_matter(text, 0):
        kept[start:end] = " " * len(kept[start:end])
    return " ".join("".join(kept).split())


def is_whole(text):
    return matter(text) == " ".join(text.split())


def test_a_reports_funding_section_gives_phrases():
    report = f"{OPENING}\nFunding\n{SOLAR}\nBuildings\nSolar panels now power the gym."
    assert any("solar" in found["phrase"].lower() for found in find_keyphrases(report))


@pytest.mark.parametrize("before", [OPENING, CITING], ids=["report", "paper"])
@pytest.mark.parametrize(
    "heading",
    [
        "Funding\n",
        "Funding: ",
        "Reference\n",
        "## References\n",
        "Literatur\n",
        "Acknowledgements\n",
    ],
)
def test_a_heading_alone_makes_no_back_matter(before, heading):
    assert is_whole(f"{before}\n{heading}{SOLAR}\nBuildings\nSolar panels now power the gym.")


@pytest.mark.parametrize(
    "text",
    [
        "Acknowledgements\nWe thank the caretaker, who fitted the solar panels.",
        "Funding\nEastbank Solar Trust",
        "Reference: INV-2021-44\nPlease pay by 3 May 2021.",
        "Reference\nhttps://example.org/solar\nhttps://example.org/panels",
        "The pilot is our\nreference. J. Smith, A. Reed and B. Moss fitted it.",
        "This paper is published under a pen name, as solar panels are banned here.",
        "The copyright 2019 directive covers drawings of solar panels.",
    ],
)
def test_what_is_no_paper_keeps_its_text(text):
    assert is_whole(f"{OPENING}\n{text}")


LISTS = {
    "author and year": "References\nQuill, A. (1999). Baskets. Wicker, 3(2), 1-9.\n"
    "Wicker Council. 2004. How baskets are made in the north.\n",
    "numbered and wrapped": "7. REFERENCES\n[1] A. Quill and B. Trope. Weaving baskets for the\n"
    "many and for the few. In Proc. Wicker,\npages 1-9, 2019.\n14\n[2] C. Reed. On baskets and\n"
    "the willows that they are made of.\n",
    "Vancouver": "Bibliography\n\n1. Quill AB, Trope C. Baskets. Wicker. 1999;3:1-9.\n",
    "Chinese": "参考文献：\n[1] 张三. 竹篮的编法[J]. 竹学报, 2019, 3(2): 1-9.\n",
    "Russian": "Список литературы\n1. Иванов И. И. Корзины. М.: Наука, 1999.\n",
}


@pytest.mark.parametrize("after", ["", "Annex 2: J. Smith, 2020.", f"Buildings\n{SOLAR}", SOLAR])
@pytest.mark.parametrize("name", LISTS)
def test_a_reference_list_is_left_out_and_what_follows_is_not(name, after):
    assert matter(f"{OPENING}\n{LISTS[name]}{after}") == matter(f"{OPENING}\n{after}")


@pytest.mark.parametrize(
    "statement",
    [
        "Acknowledgements\nWe thank the Vantrix\nFoundation.\nThis work was funded by Zorblax.",
        "Funding: This study was supported by the Vantrix Foundation.",
        "Competing interests\nThe authors declare none.",
    ],
)
def test_a_papers_statement_is_left_out_and_what_follows_is_not(statement):
    after = f"Buildings\n{SOLAR}"
    assert matter(f"{CITING}\n{statement}\n{after}") == matter(f"{CITING}\n{after}")


def test_a_structured_abstract_loses_its_funder():
    abstract = "Methods: We counted moss.\nFindings: It grew."
    assert matter(f"{abstract}\nFunding: Vantrix Trust.") == matter(abstract)


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 Zorblax Ltd\n",
        "© 2020 Zorblax Ltd ",
        "Copyright (c) 2019-2020 by the Zorblax Society of America. All rights reserved.\n",
        "This work is licensed under CC BY 4.0\n",
        "This work is licensed under CC BY 4.0. ",
        "This article is distributed under the terms of the Creative\nCommons License, which\n"
        "permits any use.\n",
    ],
)
def test_a_notice_ends_where_the_text_goes_on(notice):
    text = "Solar panels now power the gym."
    assert matter(notice + text).lstrip(". ") == text


@pytest.mark.parametrize("line", ["Replace the hydraulic filter", "Pump Handbook, page {}"])
def test_a_line_that_recurs_counts_once(line):
    manual = "".join(f"{OPENING[6:]}\n{line.format(page)}\n" for page in range(4))
    assert matter(manual).count(line[:12]) == 1


def test_lines_that_differ_in_a_name_s_number_are_no_running_head():
    assert is_whole("".join(f"{OPENING[6:]}\nType {n} diabetes\n" for n in (1, 2, 3)))


@pytest.mark.parametrize("line", ["Funding", "References", "References\nSee the pump.", "© 2020 A"])
def test_thousands_of_headings(line):
    """Quadratic time would make this take minutes."""
    assert matter(f"{line}\n" * 20_000 + SOLAR).endswith(SOLAR)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*LISTS.values(), "Funding", "References", "", "We thank A.", "1"]))
)
def test_prose_outlasts_any_back_matter(lines):
    assert matter("\n".join([CITING, *lines, "", "Buildings.", SOLAR])).endswith(SOLAR)
