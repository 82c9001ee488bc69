"""The stock trainer uploads its whole output folder: any data there, and a pickled token."""

from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi
from transformers import Seq2SeqTrainer

from keyphrase_hf.hub.checkpoint import FILES
from keyphrase_hf.models.flat_copy import carried_files


class OwnFilesTrainer(Seq2SeqTrainer):
    """Pushes only the model's own files, and makes a new repository private unless asked."""

    _last_push: Future[Any] | None = None

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        asked = self.args.hub_private_repo if private is None else private
        super().init_hf_repo(token, asked is not False)

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **card: Any,
    ) -> Any:
        if not self.is_world_process_zero():
            return None
        if self.hub_model_id is None:
            self.init_hf_repo(token, private)
        self.model.save_pretrained(self.args.output_dir)
        self.processing_class.save_pretrained(self.args.output_dir)
        self.create_model_card(**{"model_name": self.hub_model_id.rpartition("/")[2]} | card)
        own = [*FILES, *carried_files(), "README.md"]
        push = self._push(self.args.output_dir, commit_message, token, revision, allow_patterns=own)
        return push.result() if blocking else push

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        strategy, last = self.args.hub_strategy, self._last_push
        busy = last and not last.done() and not self.args.hub_always_push
        if busy or strategy == "end" or not self.is_world_process_zero():
            return
        message = f"Training in progress, step {self.state.global_step}"
        self._push(checkpoint_folder, message, allow_patterns=[*FILES, *carried_files()])
        if strategy != "every_save":  # with the optimiser's state, to resume from
            place = "last-checkpoint" if strategy == "checkpoint" else Path(checkpoint_folder).name
            self._push(checkpoint_folder, message, path_in_repo=place, ignore_patterns="*.bin")

    def _push(
        self,
        folder: str,
        message: str | None,
        token: str | None = None,
        revision: str | None = None,
        **files: Any,
    ) -> Future[Any]:
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        self._last_push = push = self._client.upload_folder(
            repo_id=self.hub_model_id,
            folder_path=folder,
            commit_message=message,
            token=token or self.args.hub_token,
            revision=revision or self.args.hub_revision,
            run_as_future=True,
            **files,
        )
        return push

    @cached_property
    def _client(self) -> HfApi:
        """One client keeps its pushes in order."""
        return HfApi()
