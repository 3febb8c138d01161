"""`python -m mlncoref`."""

from mlncoref.cli import main

if __name__ == "__main__":
    main()
