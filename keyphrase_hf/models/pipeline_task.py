"""How a checkpoint names its pipeline, for users without the package."""

from typing import TYPE_CHECKING

# Never run: transformers reads the lines, and so saves those files when it saves a flat copy.
if TYPE_CHECKING:
    from keyphrase_hf.models.generation.concept_trie import VocabularyLogitsProcessor  # noqa: F401
    from keyphrase_hf.models.pipeline_keyphrase import KeyphrasePipeline  # noqa: F401

TASK = "keyphrase-generation"
CUSTOM_PIPELINES = {
    TASK: {"impl": "pipeline_keyphrase.KeyphrasePipeline", "pt": ["AutoModelForSeq2SeqLM"]}
}
