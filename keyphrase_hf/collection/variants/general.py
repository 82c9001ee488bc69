"""Phrases that say nothing of a subject, because a paper on any subject could have them."""

from keyphrase_hf.text.spelling import split, without_accents

_NOUNS = """
abstract aim analyses analysis application approach article aspect association author background
case change chapter comparison group conclusion context contribution data development difference
discussion dissertation effect evaluation evidence example experiment factor finding goal group
impact implication importance influence information introduction investigation issue level
literature material method methodology model number objective outcome overview paper part
participant patient people problem process project purpose question relationship report research
researcher result role sample studies study subject system technique thesis time tool type use
value way work
analisis aplicacion articulo autor autores caso conclusiones conclusion dato desarrollo efecto
estudio factores introduccion investigacion metodo metodologia modelo muestra objetivo paciente
participante proceso proyecto relacion resultado sistema tesis trabajo uso
analise artigo conclusao dado desenvolvimento efeito estudo pesquisa processo projeto tese trabalho
analyse approche auteur but donnee effet etude memoire methode modele objectif projet recherche
resultat systeme travail travaux
arbeit beitrag buch daten entwicklung ergebnis ergebnisse forschung methoden projekt studie
untersuchung ziel
анализ исследование исследования метод работа результат результаты статья
研究 分析 方法 结果 结论 目的 影响 应用 问题 本文
"""
_MODIFIERS = """
a an the this our present current proposed previous recent future further new novel main key
significant experimental important different various
el la este esta presente principal le les cette ce o os diese dieser vorliegende
"""
_NOUN_SET, _MODIFIER_SET = frozenset(_NOUNS.split()), frozenset(_MODIFIERS.split())


def is_general(phrase: str) -> bool:
    """ "Results" and "present study" are; "case study" and "AIM" are not."""
    if phrase.isupper() and len(phrase) < 5:
        return False
    words = [w for w in split(without_accents(phrase.lower())) if w not in _MODIFIER_SET]
    return len(words) == 1 and not _NOUN_SET.isdisjoint([words[0], words[0].removesuffix("s")])
