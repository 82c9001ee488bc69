"""What papers call their parts, in many languages, and how they print their keywords."""

import re

import regex

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.keywords import split_keyphrases

from .line_ends import UNSPACED, unwrapped

_NUMBER = r"(?:(?:\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,4})[.)．]? ?)?"
_MARK = r"(?:\s*+\Z| ?[\]】〕］〉》>][:：]?\s*+| ?[:：.—–]\s*+| ?-+ |[ \t]*+[\n\u3000]\s*+)"


def _label(names: str) -> regex.Pattern[str]:
    """A label that stands alone, or before a mark or a capital. Its letters may be spaced out."""
    spaced = "|".join(r"\s{0,4}".join(name.replace(" ", "")) for name in names.split(", "))
    return regex.compile(
        rf"{_NUMBER}(?:[\[【〔［〈《<] ?)?(?i:{spaced})(?:(?P<mark>{_MARK})| (?=\P{{Ll}}))"
    )


ABSTRACT = _label(
    "abstract, summary, resumen, resumo, résumé, resum, rezumat, zusammenfassung, kurzfassung, "
    "riassunto, samenvatting, sammanfattning, sammendrag, tiivistelmä, abstrakt, abstrak, "
    "streszczenie, sažetak, povzetek, özet, öz, tóm tắt, περίληψη, аннотация, анотація, "
    "摘要, 中文摘要, 内容摘要, 内容提要, 提要, 概要, 要旨, 和文要旨, 抄録, 要約, あらまし, "
    "초록, 국문초록, 요약, 국문요약, الملخص, ملخص, المستخلص, چکیده, תקציר, सारांश, บทคัดย่อ"
)
KEYWORDS = _label(
    "additional keywords and phrases, keywords and phrases, author keywords, keywords, keyword, "
    "key-words, keyphrases, index terms, palabras clave, palabras claves, palabras-clave, "
    "palavras-chave, palavras chave, paraules clau, cuvinte cheie, mots-clés, mots clés, "
    "mots-clefs, schlüsselwörter, schlagwörter, parole chiave, trefwoorden, nyckelord, nøgleord, "
    "nøkkelord, avainsanat, asiasanat, słowa kluczowe, klíčová slova, ključne riječi, "
    "ključne besede, anahtar kelimeler, anahtar sözcükler, kata kunci, từ khóa, từ khoá, "
    "λέξεις κλειδιά, λέξεις-κλειδιά, ключевые слова, ключові слова, 关键词, 关键字, 關鍵詞, "
    "關鍵字, キーワード, 주제어, 핵심어, 주요어, 중심어, 핵심용어, 색인어, 키워드, "
    "الكلمات المفتاحية, کلیدواژه‌ها, واژگان کلیدی, کلمات کلیدی, מילות מפתח, คำสำคัญ"
)
KEYWORDS_INSIDE = re.compile(  # where they run on from the abstract
    r"(?:(?<=\.) |\n|(?<=[。．]))(?=[\[【]?(?i:key ?words|index terms|palavras[- ]chave"
    r"|palabras clave|mots[- ]clés|ключевые слова|关键[词字]|關鍵[詞字]|キーワード|주제어)"
    r" ?[:：—–\]】])"
)
SECTION = re.compile(
    rf"(?i){_NUMBER}(?:introduction|introducci[oó]n|introdução|einleitung|background|methods?"
    r"|materials and methods|results|discussion|conclusions?|acknowledge?ments?|введение"
    r"|引 ?言|前 ?言|绪 ?论|はじめに|まえがき|緒 ?言|序 ?論|서 ?론"
    r"|appendi(?:x|ces)(?: \w{1,3}\b.{0,80})?)[:.]?"
)
# A scheme's name and then its codes: "MSC" alone may be a stem cell, and "PACS" an archive.
_CODES = (
    r"(?:(?:\d{4} )?(?:JEL|MSC|PACS|UDC|УДК)(?: ?\(?\d{4}\)?)?"
    r"(?: ?[:：]| (?i:class|code|n[ou])| [A-Z]?\d+[A-Z.,;]| [A-Z]\d+$)"
    r"|(?:\d{4} )?(?:AMS|Mathematics) [Ss]ubject|CCS (?i:concepts)|ACM Reference [Ff]ormat"
    r"|[\[【［〔]?(?:中图分类号|中圖分類號|文献标[识志]码|文章编号))"
)
FILING = re.compile(rf"{_CODES}|•.{{1,99}}→")
_CODES_AFTER = re.compile(rf"(?:\s|(?=[\[【［〔中文])){_CODES}")
_DASHES = re.compile(r" [—–-]{1,3} |—| [.∙⋅/] | ?· ?")
_SPACE_IN_UNSPACED = re.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")


def keyword_list(text: str) -> list[str]:
    """Keywords as authors print them, with any separator and perhaps a label."""
    if (label := KEYWORDS.match(text := text.strip())) and label["mark"] is not None:
        text = text[label.end() :]
    text = _CODES_AFTER.split(text, 1)[0].rstrip("。．")
    flat = one_line(unwrapped(text)).removesuffix(".")
    if not re.search("[;；؛|•]", flat):
        if _DASHES.search(flat) and flat.count(",") <= len(_DASHES.findall(flat)):
            flat = _DASHES.sub(";", flat)
        elif not re.search("[,，、،]", flat):
            spaced = _SPACE_IN_UNSPACED.sub(";", flat)  # Chinese journals may use only spaces
            lines = re.sub(r"\n|(?<=\w{3})\. ", ";", text).removesuffix(".")
            flat = spaced if ";" in spaced else lines
    return [phrase.removeprefix("and ") for phrase in split_keyphrases(flat, commas=True)]
