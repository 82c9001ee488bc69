"""What whoever starts the server chooses. No request can change it."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

TOKEN_VARIABLE = "KEYPHRASE_HF_TOKEN"
MIN_TOKEN = 16  # characters


@dataclass(frozen=True)
class Settings:
    workspace: Path
    model: str | None = None
    vocabularies: tuple[Path, ...] = ()
    train: tuple[Path, ...] = ()
    token: str | None = field(default=None, repr=False)
    host: str = "127.0.0.1"
    processes: int = 0  # the most workers of a finder; with 0, a thread does its work

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise ValueError(
                f"Other machines can reach --host {self.host}, so it needs a token. Set the "
                f"environment variable {TOKEN_VARIABLE} to a long random secret."
            )
        if self.token is not None and len(self.token) < MIN_TOKEN:
            raise ValueError(f"{TOKEN_VARIABLE} must have at least {MIN_TOKEN} characters.")


def is_loopback(host: str) -> bool:
    """By its spelling alone: whoever owns a name chooses what it resolves to."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
