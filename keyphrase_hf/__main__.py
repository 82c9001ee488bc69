import sys

from keyphrase_hf.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
