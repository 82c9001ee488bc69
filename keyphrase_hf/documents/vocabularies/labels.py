"""What the readers of vocabularies share."""

import logging
from functools import lru_cache

import langcodes

from keyphrase_hf.schema.concept import Label, make_label

# The codes by which texts are known. An empty one stands for any language.
_AS_IN_TEXTS = {"nb": "no", "fil": "tl", "mul": "", "zxx": ""}
logger = logging.getLogger(__name__)


def tagged_label(text: str, tag: str | None) -> Label:
    return make_label(text, language_of(tag) if tag else "")


@lru_cache(maxsize=1024)
def language_of(tag: str) -> str:
    """`de` for de-AT, deu and ger. It is empty for a tag that names no language."""
    code = tag.lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and langcodes.tag_is_valid(code)):
        return ""
    code = langcodes.Language.get(code).prefer_macrolanguage().language or ""
    return _AS_IN_TEXTS.get(code, code)


def report_unlabelled(name: str, unlabelled: list[str]) -> None:
    if unlabelled:
        logger.warning(
            "%s: left out %d concept(s) with no preferred label, such as %s.",
            *(name, len(unlabelled), unlabelled[0]),
        )
