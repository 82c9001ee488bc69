"""A LaTeX paper. Its own macros are expanded, which pylatexenc does not do, and nothing is run."""

import re
from pathlib import Path

from keyphrase_hf.documents.latex import accented, decode_latex
from keyphrase_hf.documents.streams import InputFile

from .labels import keyword_list
from .latex_tokens import LatexStream
from .outline import Block, Kind, Manuscript, is_prose


def _counts(table: dict[int, str]) -> dict[str, int]:
    return {name: count for count, names in table.items() for name in names.split()}


# Commands whose first arguments are no running text. Those of any other command are kept.
_DROPPED = _counts(
    {
        1: """label url footnote footnotetext thanks author address affiliation affil institute
        email date includegraphics bibliographystyle bibliography usepackage documentclass vspace
        href textcolor color caption index pagestyle thispagestyle titlerunning
        authorrunning shorttitle shortauthors thanksref tnoteref tnotetext fntext cortext ead
        altaffilmark subjclass pacs PACS MSC JEL ccsdesc journal orcid hypersetup todo marginpar
        phantom markright icmlauthor printbibliography addbibresource pagenumbering acmDOI
        titlenote authornote tnotemark institution IEEEauthorblockN IEEEauthorblockA
        foreignlanguage selectlanguage hyphenation autor orientador instituicao""",
        2: "altaffiltext setlength addtolength setcounter addtocounter markboth rule fontsize",
        3: "discretionary definecolor addcontentsline newenvironment renewenvironment",
    }
)
_CITATION = re.compile(r"[a-zA-Z]*cite[a-zA-Z]*|(?:eq|auto|page|name|[cCv])?ref")
_NO_TEXT = re.compile(
    r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath|flalign|figure|table|tabular"
    r"|algorithm|algorithmic|tikzpicture|thebibliography|wrapfigure|longtable|deluxetable|tabularx"
    r"|sidewaystable|IEEEeqnarray|IEEEbiography|picture|highlights|graphicalabstract"
    r"|teaserfigure|IEEEbiographynophoto|biography)\*?"
)
_ENVIRONMENT_ARGUMENTS = _counts(
    {1: "minipage multicols spacing otherlanguage otherlanguage*", 2: "CJK CJK*"}
)
_HEADINGS = {"part", "chapter", "section", "subsection", "subsubsection", "paragraph", "bmhead"}
_STATED = {  # commands and environments, in lower case, of classes in many languages
    name: part
    for part, names in {
        "title": """title icmltitle articletitle papertitle thesistitle titulo titre titel titolo
            tytul judul baslik otsikko nazev ctitle jtitle""",
        "subtitle": "subtitle subtitulo soustitre untertitel sottotitolo",
        "abstract": """abstract abstract* resumo resumoumacoluna resumen resume zusammenfassung
            kurzfassung sommario riassunto samenvatting streszczenie abstrak abstrakt ozet
            tiivistelma cabstract jabstract""",
        "keywords": """keywords keyword ieeekeywords icmlkeywords kwd palavraschave palavraschaves
            palabrasclave motscles motsclefs schlagworte schlagwoerter parolechiave slowakluczowe
            katakunci avainsanat ckeywords jkeyword jkeywords""",
    }.items()
    for name in names.split()
}
_SPACES = re.compile(
    r"[\\:>\s]|newline|newblock|(?:line|page|column)break|break|q?quad|(?:new|clear)page|hfill?"
    r"|(?:|en|thin|med|thick|nobreak)space|(?:en|small|med|big)skip|dotfill"
)
_MARKS = {"onedot": ". ", "hyp": "-", "babelhyphen": "-", "slash": "/", "fshyp": "/"}
_SEPARATORS = {"sep", "and", "cdot", "textperiodcentered", "bullet"}  # between keywords
_CHARACTERS = {"~": " ", "``": "“", "''": "”", "--": "–", "---": "—", "&": " "}
_CHARACTERS |= dict.fromkeys(["{", "}", "$", "^", "_"], "")
_ACCENTS = set("`'^~=.\"uvHrck")
_END = "\0"  # follows an argument that is gathered apart


def read(file: InputFile) -> Manuscript:
    return _Typesetter(LatexStream(file, Path(file.name).parent)).read()


class _Typesetter:
    def __init__(self, tokens: LatexStream) -> None:
        self.tokens = tokens
        self.blocks: list[Block] = []
        self.stated: dict[str, list[str]] = {}  # by command
        self.open: list[tuple[str, list[str]]] = [("paragraph", [])]  # innermost last
        self.muted: list[str] = []  # the environments without text that are open
        self.in_body = False  # past the first heading

    def read(self) -> Manuscript:
        while (token := self.tokens.expanded()) is not None:
            if token in {r"\begin", r"\end"}:
                name = "".join(self.tokens.argument()).strip()
                if (token, name) == (r"\end", "document"):
                    break
                self._begin(name) if token == r"\begin" else self._end(name)
            elif token in {"$$", r"\[", r"\]"}:
                self._end("$$") if self.muted[-1:] == ["$$"] else self.muted.append("$$")
            elif token == _END:
                self._close()
            elif self.muted:
                if self.muted[-1] == "$$" and token == r"\par":  # no formula holds a blank line
                    self.muted.pop()
            elif token[0] == "\\":
                self._command(token[1:])
            else:
                self._write(_CHARACTERS.get(token, token))
        if self.muted:
            raise ValueError(f"the environment {self.muted[0]!r:.40} is never ended")
        while len(self.open) > 1:
            self._close()
        self._end_paragraph()
        title = ": ".join(self._stated("title")[-1:] + self._stated("subtitle")[-1:])
        keywords = [phrase for text in self._stated("keywords") for phrase in keyword_list(text)]
        abstract = next(iter(self._stated("abstract")), "")
        return Manuscript(
            self.blocks, title, abstract, keywords, only_body=bool(title and abstract)
        )

    def _stated(self, part: str) -> list[str]:
        """From the first command for the part: a second one gives it in another language."""
        return next((texts for name, texts in self.stated.items() if _STATED[name] == part), [])

    def _command(self, name: str) -> None:
        tokens, inside = self.tokens, self.open[-1][0]
        if name in _DROPPED or _CITATION.fullmatch(name):
            for _ in range(_DROPPED.get(name, 1)):
                tokens.skip_options()
                if name != "printbibliography":
                    tokens.argument()
        elif name in _HEADINGS or name.lower() in _STATED:
            tokens.skip_options()
            tokens.push([*tokens.argument(), _END])
            self._open("heading" if name in _HEADINGS else name.lower())
        elif name in _ACCENTS:
            letter = "".join(tokens.argument()).strip().replace(r"\i", "i").replace(r"\j", "j")
            self._write(accented(letter, name) if letter[:1].isalpha() else "")
        elif name in _SEPARATORS and _STATED.get(inside) == "keywords":
            self._write(";")
        elif name in {"par", "item"}:
            if name == "item":
                tokens.skip_options()
            self._end_paragraph() if len(self.open) == 1 else self._write("\n")
        elif _SPACES.fullmatch(name):
            if name in {"\\", "linebreak", "pagebreak"}:
                tokens.skip_options()
            self._write(" ")
        elif name == "hspace":  # one of no width only lets a word break
            tokens.skip_options()
            self._write("" if re.match(r"-|0[a-z]", "".join(tokens.argument())) else " ")
        elif name in {"kern", "hskip", "vskip", "penalty"}:
            tokens.skip_dimension()
            self._write(" " * name.endswith("skip"))
        elif name in _MARKS:
            if name == "babelhyphen":
                tokens.skip_options()
                tokens.argument()
            self._write(_MARKS[name])
        elif name in {"maketitle", "imprimircapa", "imprimirfolhaderosto"}:
            self._end_front_matter()
        elif name == "texorpdfstring":
            kept, _ = tokens.argument(), tokens.argument()
            tokens.push(kept)
        elif name not in {"(", ")", "@", "!"}:
            symbol = decode_latex(f"\\{name}")
            if symbol.startswith("\\"):
                tokens.skip_options()
            else:
                self._write(symbol)

    def _begin(self, name: str) -> None:
        if _NO_TEXT.fullmatch(name):
            self.muted.append(name)
        elif name == "document":  # the preamble has no running text
            self.blocks, self.open = [], [("paragraph", [])]
        elif not self.muted:
            self.tokens.skip_options()
            for _ in range(_ENVIRONMENT_ARGUMENTS.get(name, 0)):
                self.tokens.argument()
            if name.lower() in _STATED:
                self._open(name.lower())
            else:
                self._write(" ")

    def _end(self, name: str) -> None:
        if name in self.muted:
            while self.muted.pop() != name:
                pass
            is_formula = name.startswith(("$$", "eq", "align")) and not self.muted
            self._write(" … " if is_formula else " ")  # no phrase runs across a formula
        elif name.lower() in _STATED and not self.muted:
            self._close()
        elif name == "frontmatter":
            self._end_front_matter()
        elif not self.muted:
            self._write(" ")

    def _end_front_matter(self) -> None:
        """Drop the names, addresses and dates, whatever commands the paper's class has for them."""
        self._end_paragraph()
        if not self.in_body:
            self.blocks = []

    def _write(self, text: str) -> None:
        self.open[-1][1].append(text)

    def _open(self, part: str) -> None:
        self._end_paragraph()
        self.open.append((part, []))

    def _close(self) -> None:
        if len(self.open) > 1:
            part, pieces = self.open.pop()
            if part == "heading":
                if not self.in_body and self._stated("abstract"):  # a class with no \maketitle
                    self.blocks = [b for b in self.blocks if is_prose(b.text) or ":" in b.text]
                self.in_body = True
                self._add(pieces, "heading")
            elif text := _tidy(pieces):
                self.stated.setdefault(part, []).append(text)

    def _end_paragraph(self) -> None:
        self._add(self.open[0][1], "paragraph")
        self.open[0][1].clear()

    def _add(self, pieces: list[str], kind: Kind) -> None:
        if text := _tidy(pieces):
            self.blocks.append(Block(text, kind))


def _tidy(pieces: list[str]) -> str:
    """Without the gaps that citations and references leave."""
    text = re.sub(" +", " ", "".join(pieces))
    return re.sub(r" ?\([ ,;]*+\)| (?=[,.;](?: |$))", "", text).strip()
