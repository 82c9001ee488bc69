"""Plurals to singulars. Unlike a stemmer, this keeps "hospitalization" apart from "hospital"."""

from collections.abc import Container

from keyphrase_hf.text.languages import ENGLISH

# Endings, each with the singular's, which counts only if the collection has that word.
_ENDINGS = {
    ENGLISH: "s: ses:s xes:x zes:z ches:ch shes:sh oes:o ses:sis ices:ix ices:ex ae:a ii:ius",
    "es": "s: ces:z les:l res:r nes:n des:d jes:j yes:y ses:s",
    "pt": "s: oes:ao aes:ao ais:al eis:el ois:ol eis:il ns:m res:r zes:z ses:s",
    "fr": "s: eaux:eau aux:al aux:ail eux:eu",
    "de": "s: innen:in ien:ie ien:ium ien: en:e ern:er eln:el en: nisse:nis e:",
}
_RULES = {code: [rule.split(":") for rule in rules.split()] for code, rules in _ENDINGS.items()}
_PAIRS = """
algae:alga alveoli:alveolus analyses:analysis apices:apex atria:atrium automata:automaton
bacilli:bacillus bacteria:bacterium bronchi:bronchus calves:calf children:child cilia:cilium
cocci:coccus consortia:consortium corpora:corpus crises:crisis criteria:criterion
curricula:curriculum diagnoses:diagnosis emboli:embolus epithelia:epithelium
equilibria:equilibrium feet:foot foci:focus fungi:fungus ganglia:ganglion geese:goose genera:genus
glomeruli:glomerulus halves:half knives:knife lactobacilli:lactobacillus leaves:leaf lice:louse
lives:life loci:locus maxima:maximum men:man metastases:metastasis mice:mouse minima:minimum
mitochondria:mitochondrion moduli:modulus nevi:nevus nuclei:nucleus ova:ovum oxen:ox
phenomena:phenomenon phyla:phylum polyhedra:polyhedron quizzes:quiz schemata:schema sera:serum
shelves:shelf spectra:spectrum staphylococci:staphylococcus stimuli:stimulus stomata:stoma
strata:stratum streptococci:streptococcus syllabi:syllabus taxa:taxon teeth:tooth testes:testis
thesauri:thesaurus thrombi:thrombus wives:wife wolves:wolf women:woman midwives:midwife
schoolchildren:schoolchild fishermen:fisherman mycobacteria:mycobacterium
bilder:bild bucher:buch kinder:kind lander:land worter:wort
"""
_IRREGULAR = dict(pair.split(":") for pair in _PAIRS.split())
_SUBJECTS = """
acoustics aerodynamics aesthetics analytics arms athletics bioethics civics classics commons
customs dynamics earnings economics electronics epigenetics ergonomics ethics forensics genetics
genomics geriatrics glasses goods graphics humanities informatics kinetics linguistics logistics
mathematics means mechanics metabolomics news obstetrics odds optics pediatrics paediatrics
pharmacokinetics phonetics photonics physics poetics politics pragmatics proteomics robotics
semantics semiotics shingles statistics thermodynamics windows
"""
NOT_PLURALS = frozenset(_SUBJECTS.split())  # on their own; "population genetic" is only a slip


def plural_language(language: str | None) -> str:
    """Whose rules of plurals a language follows. English stands for any that has none here."""
    return language if language in _RULES else ENGLISH


def singular(word: str, language: str, known: Container[str]) -> str:
    """For a lower-case word with no accents. `known` holds the collection's words."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word.endswith("ss") or not word[-2].isalpha():
        return word
    if language == ENGLISH and word.endswith("ies") and len(word) > 4:
        is_ie = word[:-1] in known and f"{word[:-3]}y" not in known  # movies, calories
        return word[:-1] if is_ie else f"{word[:-3]}y"
    for ending, replacement in _RULES[language]:
        found = word[: -len(ending)] + replacement
        shortest = 5 if language == "de" and ending != "s" else 3
        if word.endswith(ending) and found in known and len(found) >= shortest:
            return singular(found, language, ()) if found.endswith("s") else found
    return word[:-1] if word[-1] == "s" and word[-2] not in "iu" else word
