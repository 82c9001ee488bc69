"""A model holds words of its training data, so a new repository is private unless asked."""

from typing import Any


class PrivatePushes:
    """Goes before a class of transformers."""

    def push_to_hub(self, *args: Any, **kwargs: Any) -> Any:
        return super().push_to_hub(*args, **_private(kwargs))  # type: ignore[misc]

    def save_pretrained(self, *args: Any, **kwargs: Any) -> Any:
        """It pushes too, given `push_to_hub=True`."""
        return super().save_pretrained(*args, **_private(kwargs))  # type: ignore[misc]


def _private(options: dict[str, Any]) -> dict[str, Any]:
    asked = options.get("private") is not None or "visibility" in options
    return options if asked else options | {"private": True}
