"""Dispatch requests as a Mech would: the same as `mechsight dispatch`."""

import sys

from mechsight.cli import main

if __name__ == "__main__":
    main(["dispatch", *sys.argv[1:]])
