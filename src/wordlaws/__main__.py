"""`python -m wordlaws`."""

from wordlaws.cli import console

if __name__ == "__main__":
    console()
