from .api.finding import find_keyphrases as find_keyphrases
from .api.maps import map_keyphrases as map_keyphrases
from .checkpoints import DEFAULT_MODEL as DEFAULT_MODEL
from .corpora.kp20k import load_kp20k as load_kp20k
from .corpora.pubmed import load_pubmed as load_pubmed
from .corpora.synthetic import load_synthetic as load_synthetic
from .documents.reading import read_documents as read_documents
from .evaluation import METRIC_PATH as METRIC_PATH
from .evaluation.metric import score_keyphrases as score_keyphrases
from .hub.loading import load as load
from .models.configuration_keyphrase import CopyNetConfig as CopyNetConfig
from .models.configuration_keyphrase import PointerGeneratorConfig as PointerGeneratorConfig
from .models.generation.beam_ranking import BeamRankingLogitsProcessor as BeamRankingLogitsProcessor
from .models.generation.concept_trie import VocabularyLogitsProcessor as VocabularyLogitsProcessor
from .models.modeling_copynet import CopyNetForKeyphraseGeneration as CopyNetForKeyphraseGeneration
from .models.modeling_pointer_generator import (
    PointerGeneratorForKeyphraseGeneration as PointerGeneratorForKeyphraseGeneration,
)
from .models.pipeline_keyphrase import KeyphrasePipeline as KeyphrasePipeline
from .models.tokenization_keyphrase import KeyphraseTokenizer as KeyphraseTokenizer
from .search.semantic_web import SemanticWeb as SemanticWeb
from .training.trainer import KeyphraseTrainer as KeyphraseTrainer

__version__: str
