import argparse
import os

TIMEOUT = 30
HOME = os.environ.get("KILN_HOME")


def main() -> None:
    argparse.ArgumentParser().add_argument("--fuel")
