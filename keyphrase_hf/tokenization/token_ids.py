"""What the tokenizer and the models agree on: control tokens, and the bits of `token_type_ids`."""

from typing import NamedTuple

# SEP stands between phrases (Zhu's "1") and SPACE, where it is used, between words (Zhu's "0").
CONTROL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>", "<sep>", "<space>")
PAD, UNK, BOS, EOS, SEP, SPACE = range(len(CONTROL_TOKENS))
NUM_CONTROL = len(CONTROL_TOKENS)
PHRASE, WORD = NUM_CONTROL, NUM_CONTROL + 1  # what else a decoder of whole phrases tells apart
IGNORE = -100  # padding in labels


class Field(NamedTuple):
    """One fact about a source word, as `size` values starting at bit `shift`."""

    shift: int
    size: int

    @property
    def bits(self) -> int:
        return (self.size - 1) << self.shift


NUMBER = Field(0, 2)
SEGMENT = Field(1, 4)  # BODY, TITLE or NEIGHBOUR
CASE = Field(3, 4)  # lower, Capital, UPPER or miXed
IN_TITLE = Field(5, 2)  # its stem occurs in the title
COUNT = Field(6, 8)  # how often its stem occurs, in buckets
PAIR_COUNT = Field(9, 4)  # how often it occurs with the next word
FIELDS = (NUMBER, SEGMENT, CASE, IN_TITLE, COUNT, PAIR_COUNT)

BODY, TITLE, NEIGHBOUR = (value << SEGMENT.shift for value in range(3))

# A model that reads pieces has several columns for each word. The first holds these facts too.
GAP_BEFORE = Field(11, 16)
GAP_AFTER = Field(15, 16)
LENGTH = Field(19, 8)  # in letters, in buckets
POSITION = Field(22, 16)  # in buckets
KIND = Field(26, 4)  # a content word, a common one or a function word
STYLE = Field(28, 4)  # who labelled the document: unknown, or one of the option's STYLES
PIECE_FIELDS = (*FIELDS, GAP_BEFORE, GAP_AFTER, LENGTH, POSITION, KIND, STYLE)
TAGS = STYLE.bits  # the last of them, which is never the default

MAX_PIECES, MAX_SPAN = 5, 8
FACTS = 0
PIECES = slice(1, 1 + MAX_PIECES)  # ids, then PAD
SPANS = slice(PIECES.stop, PIECES.stop + MAX_SPAN)  # of 1, 2, ... words from here; PAD for none
NUM_COLUMNS = SPANS.stop
