import json
import os
import tempfile
from pathlib import Path
from string import ascii_lowercase
from xml.sax.saxutils import escape

# Before the Hugging Face libraries load: no network, and none of the user's caches.
_HOME = tempfile.TemporaryDirectory(prefix="keyphrase-hf-tests-")
os.environ.update(HF_HOME=_HOME.name, HF_HUB_OFFLINE="1")
# Tiny models gain nothing from more threads, and workers share the cores.
os.environ["OMP_NUM_THREADS"] = "1"

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session")
def article():
    """One PubMed article as XML."""

    def article(pmid, title="Tides", abstract="The sea rises.", keywords=("tide",)):
        words = "".join(f"<Keyword>{escape(word)}</Keyword>" for word in keywords)
        return (
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
            f"<ArticleTitle>{escape(title)}</ArticleTitle>"
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract></Article>"
            f'<KeywordList Owner="NOTNLM">{words}</KeywordList></MedlineCitation></PubmedArticle>\n'
        )

    return article


@pytest.fixture
def pretrained(tmp_path_factory, monkeypatch):
    """Stands in for the Hub's multilingual model, whose word pieces a new `compact` starts from."""
    import torch
    from safetensors.torch import save_file

    from keyphrase_hf.training.pieces import pretrained_pieces

    folder = tmp_path_factory.mktemp("pretrained")
    pieces = [
        "<s>",
        "▁heat",
        "▁Pump",
        "▁the",
        *ascii_lowercase,
        *(f"▁{c}" for c in ascii_lowercase),
    ]
    stored = {"model": {"vocab": [[piece, 0] for piece in pieces]}}
    (folder / "tokenizer.json").write_text(json.dumps(stored), encoding="utf-8")
    vectors = torch.randn(len(pieces), 130, generator=torch.Generator().manual_seed(0))
    save_file({"embeddings.word_embeddings.weight": vectors}, folder / "model.safetensors")
    monkeypatch.setattr(pretrained_pieces, "hf_hub_download", lambda _, name: folder / name)
