"""`python -m selbench`."""

import sys

from selbench.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
