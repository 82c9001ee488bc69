"""Importing this makes the models known to the Auto classes and to `transformers.pipeline`."""

from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.pipelines import PIPELINE_REGISTRY

from keyphrase_hf.models.modeling_copynet import CopyNetForKeyphraseGeneration
from keyphrase_hf.models.modeling_pointer_generator import PointerGeneratorForKeyphraseGeneration
from keyphrase_hf.models.pipeline_keyphrase import KeyphrasePipeline
from keyphrase_hf.models.pipeline_task import TASK
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer

ARCHITECTURES = {
    "pointer-generator": PointerGeneratorForKeyphraseGeneration,
    "copynet": CopyNetForKeyphraseGeneration,
}

for model_class in ARCHITECTURES.values():
    config_class = model_class.config_class
    AutoConfig.register(config_class.model_type, config_class)
    AutoModel.register(config_class, model_class)
    AutoModelForSeq2SeqLM.register(config_class, model_class)
    AutoTokenizer.register(config_class, KeyphraseTokenizer)
PIPELINE_REGISTRY.register_pipeline(
    TASK, pipeline_class=KeyphrasePipeline, pt_model=AutoModelForSeq2SeqLM, type="text"
)
