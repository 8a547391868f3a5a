"""`python -m mechsight`."""

from mechsight.cli import main

if __name__ == "__main__":
    main()
