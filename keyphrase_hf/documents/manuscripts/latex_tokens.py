"""A LaTeX file as a stream of tokens, with its macros expanded and its other files put in."""

import logging
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from keyphrase_hf.documents.limits import MAX_LATEX_FILES, MAX_LATEX_STEPS, MAX_MARKUP
from keyphrase_hf.documents.streams import InputFile

from .line_ends import WRAP

_TOKEN = re.compile(
    r"""(?P<hidden>%[^\n]*+(?:\n[ \t]*+(?!\n))?+
        | \\begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted|comment|CCSXML|filecontents\*?)\}
          .*?(?:\\end\{(?P=name)\}|\Z)
        | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])[^\n]{0,200}?(?P=mark) )
      | (?P<link>\\(?:url|href))\{[^{}\n]{0,2000}+\}
      | (?P<word>\\[A-Za-z]++)(?:[ \t]*+(?:\n(?![ \t]*+\n))?+[ \t]*+)
      | (?P<space>\s++)
      | \\. | \#\d | \$\$ | `` | '' | -{2,3} | [^\\{}\[\]%$&~^_\#*`'\s\0-]++ | [^\\\0]""",
    re.VERBOSE | re.DOTALL,
)
_DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DOCUMENT_DEFINERS = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_INCLUDERS = {r"\input", r"\include", r"\subfile"}
# A paper may restyle these, but they keep their meaning.
_FIXED = re.compile(r"(?i)\\(?:title|abstract|keywords?|author|(?:sub)*section|begin|end|par|and)")
_NO_SPACE_BEFORE = re.compile(r"[,.'/?;:!~){}\]\0 -]|\\(?:[ /]|footnote|xspace)")  # xspace's own
_DIMENSION = re.compile(r"[-+.\d]*(?:pt|em|ex|[cm]m|in|mu|bp|sp)?")
logger = logging.getLogger(__name__)


class _Macro(NamedTuple):
    arguments: int
    default: list[str] | None  # of the first argument, if that is optional
    body: list[str]
    closer: str = ""  # follows every use, as in \def\TeX/{...}


class LatexStream:
    def __init__(self, file: InputFile, folder: Path) -> None:
        self._name, self._folder = file.name, folder.resolve()
        self._macros: dict[str, _Macro] = {}
        self._waiting: list[str] = []  # the next is last
        self._steps = self._files = self._characters = 0
        self._push_file(file)

    def expanded(self) -> str | None:
        """The next token that is no macro, definition or inclusion."""
        while self._waiting:
            token = self._waiting.pop()
            if token in self._macros:
                self._expand(self._macros[token])
            elif token in _DEFINERS or token in _DOCUMENT_DEFINERS or token in {r"\def", r"\gdef"}:
                self._define(token)
            elif token == r"\xspace":
                if self._waiting and not _NO_SPACE_BEFORE.match(self._waiting[-1]):
                    return " "
            elif token in _INCLUDERS:
                self._include()
            elif token == r"\iffalse":
                self._until({r"\fi", r"\else"})
            elif token == r"\let":
                del self._waiting[-3 if self._waiting[-2:-1] == ["="] else -2 :]
            else:
                return token
        return None

    def push(self, tokens: list[str]) -> None:
        self._count(len(tokens) + 1)
        self._waiting += reversed(tokens)

    def argument(self) -> list[str]:
        """A braced group without its braces, or else one token."""
        self._take(" ")
        if self._take("{"):
            return self._until({"}"})
        return [self._waiting.pop()] if self._waiting and self._waiting[-1] != "\0" else []

    def skip_options(self) -> None:
        self._take("*")
        while self._option() is not None:
            pass

    def skip_dimension(self) -> None:
        """The bare length after \\kern or \\hskip, which may run into a word."""
        self._take("-")
        self._skip(_DIMENSION)
        self._take(" ")

    def _skip(self, start: re.Pattern[str]) -> None:
        found = self._waiting and start.match(self._waiting[-1])
        if found and (rest := self._waiting.pop()[found.end() :]):
            self._waiting.append(rest)

    def _option(self) -> list[str] | None:
        if self._waiting[-2:] == ["[", " "]:
            self._waiting.pop()
        is_closed = self._waiting[-1:] == ["["] and "]" in self._waiting[-500:]
        return self._until({"]"}) if is_closed and self._take("[") else None

    def _take(self, token: str) -> bool:
        return self._waiting[-1:] == [token] and bool(self._waiting.pop())

    def _until(self, closers: set[str]) -> list[str]:
        """The tokens before a closer that is in no inner braces. The closer is dropped."""
        tokens: list[str] = []
        depth = 0
        while self._waiting:
            token = self._waiting.pop()
            if depth <= 0 and token in closers:
                return tokens
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        raise ValueError(f"a {max(closers)} is missing after {''.join(tokens[:12])!r:.60}")

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_LATEX_STEPS:
            raise ValueError(
                f"with its macros expanded, it is over the limit of {MAX_LATEX_STEPS:,} tokens"
            )

    def _define(self, definer: str) -> None:
        self._take("*")
        name = "".join(self.argument()).strip()
        default, closer = None, ""
        if definer in _DEFINERS:
            digits = "".join(self._option() or []).strip()
            count = int(digits) if re.fullmatch("[0-9]", digits) else 0
            default, body = self._option(), self.argument()
        elif definer in _DOCUMENT_DEFINERS:
            kinds, body = "".join(self.argument()).replace(" ", ""), self.argument()
            if not (found := re.fullmatch(r"(o|O\{([^{}\\]*)\})?(?:\+?m)*", kinds)):
                return
            count = bool(found[1]) + kinds[len(found[1] or "") :].count("m")
            default = list(filter(None, [found[2]])) if found[1] else None
        else:
            parameters, body = self._until({"{"}), self._until({"}"})
            count = sum(token[0] == "#" for token in parameters)
            closer = "" if count else "".join(parameters)
        # With @, it is part of a package's inner workings; with its own name, it wraps an original.
        body = [t for t, then in pairwise([*body, ""]) if t != r"\@" or then[:1].isalpha()]
        is_inner = name in body or any("@" in token for token in body[:200] if len(token) < 30)
        if name.startswith("\\") and not _FIXED.fullmatch(name) and not is_inner:
            self._macros[name] = _Macro(count, default, body, closer)

    def _expand(self, macro: _Macro) -> None:
        given = []
        if macro.closer:
            self._skip(re.compile(re.escape(macro.closer)))
        if macro.default is not None and macro.arguments:
            given.append(macro.default if (option := self._option()) is None else option)
        given += [self.argument() for _ in range(macro.arguments - len(given))]
        arguments = {f"#{number}": tokens for number, tokens in enumerate(given, start=1)}
        pieces = [arguments.get(token, (token,)) for token in macro.body]
        self._count(sum(map(len, pieces)) + len(pieces) + 2)  # before any memory is spent
        self._waiting += reversed([token for piece in pieces for token in piece])

    def _include(self) -> None:
        name = "".join(self.argument()).strip()
        for path in (self._folder / f"{name}.tex", self._folder / name):
            if len(name) < 200 and path.resolve().is_relative_to(self._folder) and path.is_file():
                self._files += 1
                if self._files > MAX_LATEX_FILES:
                    raise ValueError(f"it is over the limit of {MAX_LATEX_FILES} included files")
                with path.open("rb") as stream:
                    self._push_file(InputFile(str(path), stream))
                return
        logger.warning("%s: left out %.80r, which is not in its folder.", self._name, name)

    def _push_file(self, file: InputFile) -> None:
        text = file.text(MAX_MARKUP)
        if (total := self._characters + len(text)) > MAX_MARKUP:
            raise ValueError(f"the text is over the limit of {MAX_MARKUP:,} characters")
        self._characters = total
        tokens = []
        for found in _TOKEN.finditer(text):
            if space := found["space"]:
                is_break = space.count("\n") > 1 or text[found.start() - 1] == space[0] == "\n"
                if is_break or not WRAP.match(text, found.start()):
                    tokens.append(r"\par" if is_break else " ")
            elif found["link"]:  # its % is no comment
                tokens += [found["link"], "{", "}"]
            elif not found["hidden"]:
                tokens.append(found["word"] or found[0])
            if len(tokens) > MAX_LATEX_STEPS:
                break
        self.push(tokens)
