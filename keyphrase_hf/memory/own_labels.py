"""The user's documents as a second memory. No weight changes, so it is ready at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count

import numpy as np

from keyphrase_hf.memory.label_memory import WORDS, Bag, Labelled, LabelMemory, bag_of
from keyphrase_hf.memory.votes import mention_finder
from keyphrase_hf.schema.vocabulary import Example
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.phrase_stems import PhraseStems, keys_of
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.tally import Tally


class OwnLabels:
    """`guessed` is the share of the documents that the model labelled."""

    def __init__(
        self,
        examples: Sequence[Example],
        texts: Sequence[Text],
        reader: PieceReader,
        guessed: float,
    ) -> None:
        self.guessed, self.reader = guessed, reader
        self.key = cache(lambda label, language: reader.key(label, language) or (label,))
        self.ids: dict[Key, int] = {}
        spellings: dict[int, Counter[str]] = defaultdict(Counter)

        def numbers(labels: Iterable[str], text: Text) -> list[int]:
            found = {}
            for label in filter(None, map(str.strip, labels)):
                number = self.ids.setdefault(self.key(label, text.language.code), len(self.ids))
                found[number] = label
                spellings[number][label] += 1
            return list(found)

        rows = [
            (text, numbers(example.assigned, text), numbers(example.rejected, text))
            for example, text in zip(examples, texts, strict=True)
        ]
        self.spellings = [spellings[number].most_common(1)[0][0] for number in self.ids.values()]
        mentioned = mention_finder(self.ids)
        documents = [
            Labelled(bag_of(text), [n for n in taken if n not in refused], refused, mentioned(text))
            for text, taken, refused in rows
        ]
        self.memory = LabelMemory.of(documents, len(self.ids))
        self.stems = cache(self._stems)

    def refused(self, bags: Sequence[Bag], language: str) -> Tally:
        """By each text's place, and the label's key."""

        def words_of(number: int) -> Bag:
            return bag_of(self.reader.read([self.spellings[number]], language)[0])

        lists = [self.memory.refused(bag, words_of, WORDS) for bag in bags]
        keys = [" ".join(self.key(self.spellings[n], language)) for n in chain(*lists)]
        owners = np.arange(len(bags)).repeat(list(map(len, lists)))
        return Tally(owners, keys_of(keys))

    def _stems(self, language: str) -> PhraseStems:
        """A label is read anew in each language, so that it serves texts in any."""
        keys = (" ".join(self.key(label, language)) for label in self.spellings)
        return PhraseStems(dict(zip(keys, count())))
