"""What the tokenizer and the models agree on: control tokens, and the bits of `token_type_ids`."""

from typing import NamedTuple

# SEP stands between phrases (Zhu's "1") and SPACE, where it is used, between words (Zhu's "0").
CONTROL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>", "<sep>", "<space>")
PAD, UNK, BOS, EOS, SEP, SPACE = range(len(CONTROL_TOKENS))
NUM_CONTROL = len(CONTROL_TOKENS)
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
