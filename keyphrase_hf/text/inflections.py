"""The words that a word may be a form of. Unlike a stem, none is shared with a derived word."""

import re
from collections.abc import Iterator
from itertools import product

from keyphrase_hf.text.languages import Languages
from keyphrase_hf.text.spelling import same_letters
from keyphrase_hf.text.stemmers import ENGLISH, SNOWBALL, UNDETERMINED


def _each(rule: str, *choices: str) -> str:
    return "".join(f" {rule.format(*chosen)}" for chosen in product(*map(str.split, choices)))


_DOUBLED = "b d f g k l m n p r s t"
_GERMAN_PLURALS = """kind bild feld geld glied rind länd büch güt häus wäld wört männ räd ämt blätt
dörf völk hölz däch fäch tüm kräut hühn gläs"""
_TURKISH_CASES = "da de ta te dan den tan ten la le yla yle dır dir dur dür daki deki"
# Endings, each with what may stand in its place. They overreach: a guess counts only if it meets a
# known word. The languages that are not here have a stemmer which takes off little but endings.
_ENDINGS = {
    ENGLISH: "s ses:s xes:x zes:z ches:ch shes:sh oes:o ses:sis ices:ix ices:ex ae:a ii:ius",
    "es gl": "s ces:z les:l res:r nes:n des:d jes:j yes:y ses:s",
    "pt": "s ões:ão ães:ão ais:al éis:el óis:ol eis:el eis:il ns:m res:r zes:z ses:s",
    "ca": "s es:a ns ques:ca gues:ga ces:ça sos:s xos:x",
    "fr": "s eaux:eau aux:al aux:ail eux:eu",
    "it": "i:o i:e e:a i:io mi:ma ti:ta chi:co ghi:go che:ca ghe:ga ce:cia",
    "ro": "i ii ul ului le lor ilor ele elor ele:ă elor:ă ile:e ilor:e "
    "uri urile urilor a:ă a:e ea:e e:ă i:e ei:ă ei:e",
    "de": "s e es en em ln:l rn:r en:e innen:in nisse:nis nissen:nis ien:ium men:ma alien:al "
    "een:eum uen:uum tren:trum ipien:ip"
    + _each("{0}er:{0}", "lich ig al iv ell är bar sam los end ent ant odern tern iert")
    + _each("{0}ischer:{0}isch", "ä b d g h l m n p r s t")
    + _each("{0}er:{0} {0}ern:{0}", _GERMAN_PLURALS),
    "nl": "s e en en:e ën heden:heid eren ven:f zen:s"
    + _each("{0}{0}en:{0} {0}{0}e:{0} {1}{0}en:{1}{1}{0} {1}{0}e:{1}{1}{0}", _DOUBLED, "a e o u"),
    "sv": "s a t n r en et ar er na ts ens ets or:a orna:a ar:e arna:e lar:el ler:el"
    + _each("{0} {0}s", "arna erna rna"),
    "da no nn": "s e t n r a en et er ne ens ets ene erne ernes er:e ene:e ler:el len:el"
    + _each("{0}{0}{1}:{0}", _DOUBLED, "e en et er ene erne"),
    "tr": "lar ler ları leri sı si su sü",
    "el": "ος ο ου οι ων ους α ας ες η ης εις εων ι ιου ια ιων ατος:α ατα:α ατων:α",
    "ru uk be": "а я о е ы и у ю ь й і ї ов ев ів ей ой ом ем ам ям ами ями ах ях ью ою ею ый ий "
    "ая ое ые ие ого его ому ему ым им ых их ую ыми ими ої ій ок:к ец:ц ості:ість нь:ння",
    "sk sl hr bs": "a e i o u y om em ov ou ah ih ama ami ima och iach ega og oj ej ých ého ý á é",
    "bg mk": "а я о е и ът та то те ата ото ите ове овете ия ият",
    "id ms": "nya s",
    "ar": "ات ات:ة ون ين ته:ة تها:ة تهم:ة ها هم",
    "fa": "ها های هایی ان ات",
    "he": "ימ ות:ה ות:ת יות:ית ת:ה י",
    "ko": "들 을 를 은 는 의 에 에서 에게 으로 와 보다 부터 까지 처럼 에는 에도 에서는 "
    "에서의 으로는 으로서 으로써 으로부터 와의 과의 이다 이며 이라는"
    + _each("들{0}", "이 은 을 의 에게"),
}
_ARTICLES = {"ar": "ال", "he": "ה"}
# Particles that many words have as their own first or last letters, so a known word keeps them.
_PREFIXES = {
    "ar": "و ب ل ف ك وال بال كال فال لل ولل وبال",
    "he": "ו ב ל מ ש כ וה וב ול ומ מה שה שב",
}
_SUFFIXES = {"ko": "이 가 과 로 로서 로써 로는 로부터 나 란 라는", "fa": "ی", "he": "ות"}
_SUFFIXES["tr"] = (
    _each("{0} n{0} ın{0} in{0} un{0} ün{0}", _TURKISH_CASES + " a e ı i u ü ın in un ün")
    + _each("{0} y{0} ğ{0}:k b{0}:p c{0}:ç d{0}:t", "a e ı i u ü")
    + _each("ğ{0}{1}:k", "ı i u ü", "n na ne nı ni nın nin nun nün nda nde ndan nden")
)
_SHORTEST = {"de": 4, "fa": 2, "ko": 2}  # letters of a base; or else 3
_LONGEST_ENDING = 8
_UMLAUT = re.compile("[äöü](?=u?[^aeiouäöü]*$)")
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
"""
# Not the plurals of what they seem: subjects, and nouns beside a commoner adjective or verb.
_SUBJECTS = """
acoustics aerodynamics aeronautics aesthetics analytics annuals arms arts associates athletics
bibliometrics bioethics blacks circulars civics classics combines commons customs cybernetics
didactics downs dynamics earnings econometrics economics electronics epigenetics equities ergonomics
ethics fairs forensics futures genetics genomics geriatrics glasses goods graphics haemodynamics
hemodynamics hermeneutics humanities hydraulics implements informatics kinetics lates linguistics
logistics mathematics means mechanics metabolomics news obstetrics odds optics paediatrics
pediatrics pharmacokinetics phonetics photonics physics poetics politics pragmatics priors proceeds
proteomics relatives riches rights robotics savings securities selfs semantics semiotics shears
shingles singles species spirits stables statistics systematics thermodynamics tights uniforms wells
whites windows works
"""
NOT_PLURALS = frozenset(_SUBJECTS.split())  # on their own; "population genetic" is only a slip
_IRREGULAR = dict(pair.split(":") for pair in _PAIRS.split())
_GERMAN_BASES = """boden bogen daten eisen essen fläche garten hafen kosten kuchen laden leben
polen rahmen reifen reise schaden wagen wesen wissen zeichen"""  # no forms of Rahm, Reis or Wage
_IRREGULAR |= {word: word for word in _GERMAN_BASES.split()}
_PEOPLES = _each("{0}länder {0}ländern", "aus in eng hol nieder").split()  # nor these of lands
_IRREGULAR |= {people: people.removesuffix("n") for people in _PEOPLES}
_STEMMED = Languages({})


def _by_ending(rules: str) -> dict[str, list[str]]:
    replacements: dict[str, list[str]] = {}
    for rule in same_letters(rules.casefold()).split():
        ending, _, replacement = rule.partition(":")
        replacements.setdefault(ending, []).append(replacement)
    return replacements


_RULES = {code: _by_ending(rules) for codes, rules in _ENDINGS.items() for code in codes.split()}
_PARTICLES = {code: _by_ending(rules) for code, rules in _SUFFIXES.items()}


def bases(word: str, language: str) -> Iterator[str]:
    """The likeliest first, for a word in lower case. English stands for one with no rules."""
    if language not in _RULES and language in SNOWBALL:
        yield _STEMMED[language].stem(word)
    elif word in _IRREGULAR and language in (ENGLISH, UNDETERMINED, "de"):
        yield _IRREGULAR[word]
    elif not word.endswith("ss"):
        rules = _RULES.get(language, _RULES[ENGLISH])
        if rules is _RULES[ENGLISH] and word.endswith("ies") and len(word) > 4:
            yield f"{word[:-3]}y"  # far likelier than the "ie" of movies
        for base in _cut(word, rules, language):
            yield base
            if language == "de":
                yield _UMLAUT.sub(lambda vowel: "aou"["äöü".index(vowel[0])], base)
        if len(word) > 3 and (bare := word.removeprefix(_ARTICLES.get(language, ""))) != word:
            yield from (bare, *_cut(bare, rules, language))


def without_particles(word: str, language: str) -> list[str]:
    prefixes = filter(word.startswith, _PREFIXES.get(language, "").split())
    cuts = [word[len(prefix) :] for prefix in prefixes if len(word) - len(prefix) >= 3]
    return [*cuts, *_cut(word, _PARTICLES[language], language)] if language in _PARTICLES else cuts


def _cut(word: str, rules: dict[str, list[str]], language: str) -> Iterator[str]:
    for cut in reversed(range(len(word))[-_LONGEST_ENDING:]):
        for replacement in rules.get(word[cut:], ()):
            base = word[:cut] + replacement
            if len(base) >= _SHORTEST.get(language, 3) and (base[-1].isalpha() or language == "ko"):
                yield base
