"""Mends the words that a line's end has cut."""

import re

# Chinese and Japanese with their punctuation, then Thai and Lao, Burmese and Khmer.
UNSPACED = (
    "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
)
WRAP = re.compile(  # in those scripts it stands for no space
    rf"(?<=[{UNSPACED}])[ \t]*+\n[ \t]*+(?=\S)|(?<=\S)[ \t]*+\n[ \t]*+(?=[{UNSPACED}])"
)
_HYPHENATED = re.compile(r"(?<![\w-])([\w-]{1,60}+)\xad\n?+(\w{1,60}+)")
_KOREAN_CUT = re.compile(r"(?<![가-힣])([가-힣]++)\n(?=([가-힣]++))")
_KOREAN_WORD_END = re.compile("(?:.[을를은는의에와과고며한된할인로서가이게여해도]|[있하]다|및)$")
_KOREAN_SUFFIX = re.compile(  # no word of its own
    "[을를은는의에와과가로다며고]|에서|에는|으로|에게|[하되였었했][였었]?[다고며여는]"
)


def unwrapped(text: str) -> str:
    """Without the line ends in scripts that write no spaces."""
    return WRAP.sub("", text)


def with_whole_words(texts: list[str]) -> list[str]:
    """The texts of a printed paper, whose own spelling says which words were cut."""
    return _korean_joined(_dehyphenated(texts))


def _dehyphenated(texts: list[str]) -> list[str]:
    texts = [re.sub(r"(?<=\w)[-‐]\n", "\xad\n", text) for text in texts]
    unbroken = _HYPHENATED.sub(" ", "\n".join(texts)).lower()
    words = set(re.findall(r"\w+", unbroken))
    compounds = set(re.findall(r"\b(\w++)(?=-(\w+))", unbroken))

    def join(found: re.Match[str]) -> str:
        left, right = found[1].rpartition("-")[2].lower(), found[2].lower()
        is_one_case = found[1][-1].islower() == found[2][0].islower() and right[0].isalpha()
        are_words = min(len(left), len(right)) > 3 and right in words and left in words
        keeps = (left, right) in compounds or (
            left + right not in words and (are_words or not is_one_case or not left[-1:].isalpha())
        )
        return f"{found[1]}{'-' * keeps}{found[2]}"

    return [_HYPHENATED.sub(join, text) for text in texts]


def _korean_joined(texts: list[str]) -> list[str]:
    """Korean has spaces, but a line may end after any syllable."""
    whole = "\n".join(texts)
    words = set(re.findall("[가-힣]{2,}", whole))
    starts = {word[:length] for word in words for length in range(2, min(len(word), 12) + 1)}
    after_spaces = set(re.findall(" ([가-힣]{2})", whole))

    def join(found: re.Match[str]) -> str:
        left, right = found.groups()
        is_one = left + right[0] in starts or _KOREAN_SUFFIX.fullmatch(right)
        are_two = _KOREAN_WORD_END.search(left) or right[:2] in after_spaces
        return left if is_one or not are_two else found[0]

    return [_KOREAN_CUT.sub(join, text) for text in texts]
