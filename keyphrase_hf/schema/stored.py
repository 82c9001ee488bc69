"""The version of what users store: checkpoints, and their semantic webs."""

FORMAT_VERSION = 3


def check_format(version: int, what: object) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{what} has format {version}, and this keyphrase_hf reads up to {FORMAT_VERSION}. "
            "Upgrade the package."
        )
