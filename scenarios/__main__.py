"""`python -m pokerlab.scenarios` is the `pokerlab` command."""

from pokerlab.scenarios.cli.main import main

if __name__ == "__main__":
    main()
