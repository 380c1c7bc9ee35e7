"""`python -m wordlaws`."""

import sys

from wordlaws.cli import main

if __name__ == "__main__":
    sys.exit(main())
