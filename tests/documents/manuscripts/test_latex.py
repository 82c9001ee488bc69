import pytest

MACROS = r"""\documentclass{article}\title{Moss}
\newcommand{\moss}{\textsc{Moss}\xspace}\newcommand{\eg}{e.g.\@\xspace}\def\slate/{Slate}
\NewDocumentCommand{\roof}{O{flat} m}{#1 #2 roof\xspace}
"""


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\moss Project", "Moss Project"),
        ("\\moss\nProject", "Moss Project"),
        (
            r"\moss, \moss's \moss-like (\moss) \moss{} \moss~2",
            "Moss, Moss's Moss-like (Moss) Moss Moss 2",
        ),
        (r"\emph{\moss} \moss \moss (old)", "Moss Moss Moss (old)"),
        (r"\eg roofs", "e.g. roofs"),
        (r"\slate/ roofs", "Slate roofs"),
        (r"\roof{tin} and \roof[steep]{slate}.", "flat tin roof and steep slate roof."),
        (
            r"a\space b\enspace c\hspace{1em}d\hfill e\hskip 2pt f\nobreakspace g\,h",
            "a b c d e f g h",
        ),
        (r"bio\-di\allowbreak ver\hspace{0pt}si\kern-.1em ty\nobreak{}", "biodiversity"),
        (r"shelf\/ful of\discretionary{-}{}{}fice", "shelfful office"),
        (r"north\hyp{}facing wet\slash dry", "north-facing wet/dry"),
        (r"moss\begin{quote}grows\end{quote}fast", "moss grows fast"),
        (r"\foreignlanguage{german}{Moos}", "Moos"),
        ("苔\n藓", "苔藓"),
    ],
)
def test_words_are_neither_glued_nor_split(read, source, text):
    paper = rf"{MACROS}\begin{{document}}We saw that {source} was there.\end{{document}}"
    assert read(paper, "a.tex")[0]["abstract"] == f"We saw that {text} was there."


@pytest.mark.parametrize(
    "front",
    [
        r"\titulo{Musgo}\begin{resumo}O musgo cresce."
        r"\par\textbf{Palavras-chave}: musgo. telhado.\end{resumo}",
        r"\Titel{Musgo}\begin{kurzfassung}O musgo cresce.\end{kurzfassung}"
        r"\schlagworte{musgo, telhado}",
        r"\titre{Musgo}\title{Moss}\resume{O musgo cresce.}\abstract{Moss grows.}"
        r"\motscles{musgo, telhado}\keywords{moss, roof}",
    ],
)
def test_a_class_in_another_language(read, front):
    [found] = read(rf"\documentclass{{x}}\begin{{document}}{front}\end{{document}}", "a.tex")
    assert (found["title"], found["abstract"]) == ("Musgo", "O musgo cresce.")
    assert found["keyphrases"] == ["musgo", "telhado"]
