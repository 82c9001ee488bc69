"""Pushes a trained folder to the Hub."""

import logging
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi

from .loading import load

logger = logging.getLogger(__name__)


def push_checkpoint(
    folder: Path,
    repo_id: str | None = None,
    *,
    private: bool = True,
    token: str | None = None,
    revision: str | None = None,
) -> str:
    """Upload the model, tokenizer, code and card, and nothing else. Returns the full name."""
    api = HfApi(token=token)
    with TemporaryDirectory() as copy:
        load(folder, device="cpu").save_pretrained(copy)
        card = Path(shutil.copy(folder / "README.md", copy))
        try:
            url = api.create_repo(repo_id or folder.resolve().name, private=private, exist_ok=True)
            text = card.read_text(encoding="utf-8")
            text = re.sub(r'(?<=keyphrase_hf\.load\(")[^"]*', url.repo_id, text)
            card.write_text(text, encoding="utf-8")
            if revision:
                api.create_branch(url.repo_id, branch=revision, exist_ok=True)
            api.upload_folder(repo_id=url.repo_id, folder_path=copy, revision=revision)
        except Exception as error:  # the client's errors have no common base
            raise OSError(
                f"The push failed: {error}\nThe checkpoint in {folder} is whole. To retry, check "
                "`hf auth whoami` and repeat this command: it will not train again."
            ) from error
    logger.info(f"Pushed to {url}.")
    return url.repo_id
