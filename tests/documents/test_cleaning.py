import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.documents.cleaning import clean_text
from keyphrase_hf.documents.keywords import commas_separate, split_keyphrases
from keyphrase_hf.documents.latex import decode_latex
from keyphrase_hf.documents.notices import clean_abstract, clean_title


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("CO<sub>2</sub> in <i>E. coli</i>", "CO2 in E. coli"),
        ("<jats:p>One.</jats:p><jats:p>Two.<br>Three.</jats:p>", "One. Two. Three."),
        ('See <a href="x.html">this</a>', "See this"),
        ("R&amp;D &amp;amp; &#233;&#xe9; &lt;i&gt;x&lt;/i&gt; p&lt;0.05", "R&D & éé x p<0.05"),
        (r"na\"ive Erd\H{o}s {\'E}cole Fran\c{c}ais Gau{\ss}", "naïve Erdős École Français Gauß"),
        ("cafe\u0301\xa0in\xadter\u200bnal\x00", "café internal"),
        ("\x1b[31mred\x1b[0m self\x02made \ud800", "red self-made \ufffd"),
    ],
)
def test_markup_becomes_text(raw, text):
    assert clean_text(raw) == text


@pytest.mark.parametrize(
    "text",
    [
        "<digit> graphs , </s> and <pad> <s>",
        "if a<b and c>d, or a<b>c, or 0<i<n",
        "The <table> and <div> elements",
        r"$O(n \log n)$ for $\{x\}$, 50% at $1M",
        r"the user\'s \"aim\"",
        "R&D; AT&T; x&notin y",
        "two  spaces\nand a line, 图神经网络 👩\u200d💻",
        "We show (a) speed and (b) size. (c) The model is exact.",
        "Groups: (b) none. (c) 2000 patients were treated.",
        "We study law. Copyright infringement is common.",
        "The scale (MoCA)© was used twice.",
        "© 2018 Elsevier B.V. Tides rise. All rights reserved.",
        "it works . ( c ) <digit> elsevier ltd. all rights reserved .",
    ],
)
def test_text_is_kept(text):
    assert clean_abstract(text) == text


@pytest.mark.parametrize(
    "notice",
    [
        "© 2024 ACM.",
        "© The Author(s), under exclusive licence to Springer Nature 2023.",
        "(C) 2014 The Authors. Published by Elsevier B.V.",
        "Copyright © 2019 Elsevier Inc. All rights reserved.",
        "Crown Copyright (c) 2011",
        "Copyright 2020 by the society.",
        " 2021 Elsevier B.V.",
        "This article is protected by copyright. All rights reserved.",
        "(PsycInfo Database Record (c) 2020 APA, all rights reserved).",
    ],
)
def test_closing_copyright_is_dropped(notice):
    assert clean_abstract(f"Accuracy is > 99%. {notice}") == "Accuracy is > 99%."


def test_notice_after_no_full_stop_and_placeholder():
    assert clean_abstract("Tides rise © 2020 IEEE.") == "Tides rise"
    assert clean_abstract("[No abstract available]") == ""


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (r"{BERT} for \textit{Gr\"{o}bner} bases {\em now}", "BERT for Gröbner bases now"),
        (r"Mart{\'\i}n, \v{S}koda, {\o}re, \c ca", "Martín, Škoda, øre, ça"),
        (r"``simple{''} 5\% \& 7% of R&D 1--2", "“simple” 5% & 7% of R&D 1–2"),
        ("offered $1 million and won $1M", "offered $1 million and won $1M"),
        (r"$\alpha$-helix in $O(n^{2})$", "α-helix in $O(n^{2})$"),
        (r"p \textless{} 1, \unknown{x}, Fig.~1, ~5", r"p < 1, \unknown{x}, Fig. 1, ~5"),
    ],
)
def test_latex(raw, text):
    assert decode_latex(raw) == text


@given(st.text(st.sampled_from([*"<>/&;#\\{}$\"'`^~ abiop1©.(c)\x00\n\u0301", "é"]), max_size=40))
def test_cleaning_never_fails_or_adds(text):
    assert len(clean_abstract(text)) <= len(text)
    assert len(decode_latex(text)) <= len(text)


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("heat pump; stress, physiological;", ["heat pump", "stress, physiological"]),
        ("a|b", ["a", "b"]),
        ("a\nb", ["a", "b"]),
        (", 2,4-D, signal (ECG, EEG), R&amp;D", ["2,4-D", "signal (ECG, EEG)", "R&D"]),
        ("['a, b', \"it's\"]", ["a, b", "it's"]),
        ("['a' 'b'\n 'c']", ["a", "b", "c"]),
        ("[18F]FDG", ["[18F]FDG"]),
        ("[]", []),
    ],
)
def test_keyphrase_cells(cell, phrases):
    assert split_keyphrases(cell, commas=True) == phrases


def test_the_file_decides_whether_commas_separate():
    assert commas_separate(["a, b", "c, d", "R&amp;D, e", "f; g", None])
    assert not commas_separate(["a; b", "stress, physiological"])


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("ABSTRACT Objective: to count.", "Objective: to count."),
        ("Abstract Twenty roofs leaked.", "Twenty roofs leaked."),
        ("AbstractThe roofs leaked.", "The roofs leaked."),
        ("Resumo: Os telhados.", "Os telhados."),
        ("Roofs leak. [Copyright &y& Elsevier]", "Roofs leak."),
        ("Roofs leak (PsycInfo Database Record (c) 2020 APA)", "Roofs leak"),
        ('<AbstractText Label="AIM">To count.</AbstractText>', "AIM: To count."),
        ("Abstract shapes held their gaze.", None),
        ("Abstract Meaning Representation is a formalism.", None),
        ("Abstract Expressionism began early. We date abstract expressionism.", None),
        ("Abstracts were screened.", None),
        ("ABSTRACT DATA TYPES ARE USEFUL.", None),
        ("We read. Copyright 1976 reforms made them wary. Loans rose.", None),
        ("Years: (a) 2018, Wet. (b) 2019, Hail. (c) 2020, Dry. Yield fell.", None),
    ],
)
def test_headings_and_notices_go_but_sentences_stay(raw, text):
    assert clean_abstract(raw) == (text or raw)


@pytest.mark.parametrize("mark", [*"、，､،፣؛；｜\u3000", "، ", " || "])
def test_keyword_separators_of_other_scripts(read, mark):
    [document] = read(f"title,keywords\nA,屋根{mark}苔（蘚，苔）。\n", "a.csv")
    assert document["keyphrases"] == ["屋根", "苔（蘚，苔）"]


def test_other_commas_in_a_file_that_uses_semicolons(read):
    found = read(
        "title,keywords\nA,三、四线城市；房价;人口\nB,a; b\nC,c; d\nD,屋根、苔、雨\n", "a.csv"
    )
    assert found[0]["keyphrases"] == ["三、四线城市", "房价", "人口"]
    assert found[3]["keyphrases"] == ["屋根", "苔", "雨"]


@pytest.mark.parametrize(
    ("raw", "title"),
    [
        ("Moss on roofs. [Chinese]", "Moss on roofs."),
        ("[Moss on roofs]. [Review] [45 refs] [French, English].", "[Moss on roofs]."),
        ("Moss on roofs [Article in German]", "Moss on roofs"),
        ("Uptake of glucose [18F]", "Uptake of glucose [18F]"),
        ("The [French] horn", "The [French] horn"),
    ],
)
def test_a_title_loses_only_a_databases_notes(raw, title):
    assert clean_title(raw) == title


def test_the_comma_that_we_write_in_a_bibtex_keyword_reads_as_one():
    assert split_keyphrases("Stress\u201a Physiological, heat", True) == [
        "Stress, Physiological",
        "heat",
    ]
