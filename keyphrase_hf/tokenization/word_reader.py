"""The reader of format 1 and of both papers: a vocabulary of whole English words."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from keyphrase_hf.schema.document import Source, join_source
from keyphrase_hf.text.matching import Span
from keyphrase_hf.tokenization.reader import LabelForm, Reader
from keyphrase_hf.tokenization.targets import arrange
from keyphrase_hf.tokenization.token_ids import BODY, EOS, NEIGHBOUR, SEP, UNK
from keyphrase_hf.tokenization.whole_words import Word, describe, token_types, without_surrogates
from keyphrase_hf.tokenization.windows import Window


@dataclass
class WholeWordText:
    """A text as words and punctuation. An unknown word's id is still UNK."""

    source: Source
    ids: list[int]
    words: list[Word]
    offsets: list[Span]
    title_length: int

    def __len__(self) -> int:
        return len(self.ids)


class WordReader(Reader):
    def read(self, sources: Sequence[Source], language: str | None = None) -> list[WholeWordText]:
        refuse_option("language", language)
        texts = [join_source(source) for source in sources]
        encodings = self.backend.encode_batch(
            [without_surrogates(text) for text, _ in texts], add_special_tokens=False
        )
        read = []
        for source, (text, abstract_start), encoding in zip(sources, texts, encodings, strict=True):
            offsets = encoding.offsets
            words = [describe(text[start:end]) for start, end in offsets]
            title_length = bisect_left(offsets, (abstract_start, 0))
            read.append(WholeWordText(source, encoding.ids, words, offsets, title_length))
        return read

    def window(
        self,
        text: WholeWordText,
        positions: Sequence[int],
        neighbours: Sequence[WholeWordText],
        style: str | None,
    ) -> Window:
        refuse_option("style", style)
        copy_ids: dict[str, int] = {}

        def extended_ids(part: WholeWordText, at: Sequence[int]) -> list[int]:
            return [
                part.ids[i]
                if part.ids[i] != UNK
                else copy_ids.setdefault(part.words[i].text, self.vocab_size + len(copy_ids))
                for i in at
            ]

        ids, types = [], []
        for phrase in neighbours:
            ids += [*extended_ids(phrase, range(len(phrase))), SEP]
            types += [*(word.shape | NEIGHBOUR for word in phrase.words), NEIGHBOUR]
        title_length = sum(i < text.title_length for i in positions[: text.title_length])
        ids += [*extended_ids(text, positions), EOS]
        types += [*token_types([text.words[i] for i in positions], title_length), BODY]
        return Window(ids, types, copy_ids, positions)

    def labels(
        self, keyphrases: Sequence[str], text: WholeWordText, window: Window, form: LabelForm
    ) -> list[int]:
        phrases = arrange(keyphrases, text.source, form.present_first)
        return form.flatten(
            [
                window.copy_ids.get(word.text, UNK) if token == UNK else token
                for token, word in zip(phrase.ids, phrase.words, strict=True)
            ]
            for phrase in self.read(phrases)
        )


def refuse_option(name: str, value: object) -> None:
    if value is not None:
        raise ValueError(
            f"This model reads whole English words, and takes no {name}. The bundled model does, "
            "and so does any that is fine-tuned from it."
        )
