"""What a word is. A checkpoint keeps the pattern of its format, since its ids depend on that."""

from functools import cache

import regex

from keyphrase_hf.schema.stored import FORMAT_VERSION
from keyphrase_hf.text.masking import INVISIBLE, SITES

# Thai and its neighbours write no spaces. A run of their letters is cut by a dictionary.
_RUN_ON = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー{_RUN_ON}"
RUN_ON = regex.compile(f"[{_RUN_ON}]")
UNSPACED = regex.compile(f"[{_UNSPACED}]")

_FIRST = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}ʼ]]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}{INVISIBLE}\u200c\u200d]--[{_UNSPACED}ʼ]]"
_END = rf"(?!{_FIRST})"
_ELIDED = "[ldjmnstc]|qu|(?:jus|lors|puis)qu|(?:[dn]|qu)?ell|d?all|sull|un|quest"
_KANA = r"[\p{Hiragana}\p{M}]"
_STEM_ENDS = "いえきぎけげちびみめりれ"  # of a verb that serves as a noun: 割れ, 畳み
_PARTICLE = "[がしでとにのはへもやを](?![んゃゅょっー])"

# What may stand inside a word, and what may end one.
_JOINS = [r"(?<=\d)[.,](?=\d)", "&", rf"\.(?=(?:js|NET){_END})", rf"['’ʼ](?![sS]{_END})"]
_TAILS = [r"\+\+?", "#"]
_JOINS_3 = [
    rf"\.(?=(?:{SITES}){_END})",  # Booking.com
    r"(?:\([a-zA-Z][a-zA-Z\d]{0,2}\)|\[[a-z\d,]{1,5}\])(?![a-z]{2,3}\b)",  # 25(OH)D, benzo[a]pyrene
    r"(?<=\b\p{L})['′]?,(?=\p{L}['′]?(?:,\p{L}['′]?){0,3}-)",  # N,N-dimethylformamide
    r"(?<=\p{Hebrew})(?:[\"״”](?=\p{Hebrew}\b)|׳)",  # an acronym's mark
    r"(?<=\p{Hebrew}{2})[\"״”](?=\p{Hebrew}(?:ים|ית|י|ות)\b)",
]
_TAILS_3 = [
    r"\((?:[IVX]{1,4}|[aA-Z]|\d?\+)\)",  # Cr(VI), lipoprotein(a)
    r"(?<=\b[pP]oly)\([a-z]{4,30}\)",
    r"(?<=,\p{L})['′](?=-)",
]


@cache
def word_pattern(version: int = FORMAT_VERSION) -> regex.Pattern[str]:
    """Its one group is the word."""
    joins, tails = _JOINS, _TAILS
    quick = r"[ ,;:)-]"
    japanese = [r"\p{Han}\p{M}*+", rf"\p{{Hiragana}}{_KANA}*+"]
    if version >= 3:
        joins, tails, quick = joins + _JOINS_3, tails + _TAILS_3, r"[ ;:)-]|, "
        japanese = [
            rf"\p{{Han}}\p{{M}}*+(?:[{_STEM_ENDS}](?![んゃゅょっ]))?",
            rf"(?<=[[\w）」)]--\p{{Hiragana}}]|\p{{Han}}[{_STEM_ENDS}]){_PARTICLE}|を",
            rf"\p{{Hiragana}}(?:(?!を|[のはがに](?!{_KANA})){_KANA})*+",
        ]
    kinds = [
        rf"(?<!['’ʼ])[a-zA-Z]++(?={quick}|(?<=[a-z])\. )",  # the commonest case, quickly
        rf"(?i:{_ELIDED})(?=['’ʼ](?![sS]{_END})\p{{L}})",  # l' of l'eau
        r"(?:\p{Lu}\.){2,}+",  # U.S.
        rf"(?:(?<![^\s(/])\.(?=NET{_END}))?(?!(?<=\w['’ʼ])[sS]{_END}){_FIRST}{_LETTER}*+"
        rf"(?:(?:{'|'.join(joins)}){_FIRST}{_LETTER}*+)*+"  # 802.11, R&D, Node.js, can't; no 's
        rf"(?:(?:{'|'.join(tails)}){_END})?",  # C++, C#
        *japanese,
        r"[\p{Katakana}ー][\p{Katakana}ー\p{M}]*+",
        rf"[[{_RUN_ON}]&&[\p{{L}}\p{{M}}\p{{N}}]]++",
        "<digit>",  # how prepared data such as KP20k spell a number
    ]
    return regex.compile(rf"(?V1)(?=[^ ,])({'|'.join(kinds)})")
