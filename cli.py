"""`python cli.py …` in a checkout is the same program as `bayeslab …`."""

from bayeslab.commands import main

if __name__ == "__main__":
    main()
