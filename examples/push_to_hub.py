"""Push a trained folder to the Hub, and use it from there. Log in first, with `hf auth login`.

python examples/push_to_hub.py my-model my-name/my-model
"""

import argparse
from pathlib import Path

import keyphrase_hf
from keyphrase_hf.hub.publishing import push_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a checkpoint, with its card")
    parser.add_argument("repository", help="such as my-name/my-model")
    parser.add_argument("--public", action="store_true", help="a new repository is else private")
    args = parser.parse_args()

    pushed = push_checkpoint(args.folder, args.repository, private=not args.public)
    print(keyphrase_hf.load(pushed)("A heat pump with predictive control.", top_k=3))


if __name__ == "__main__":
    main()
