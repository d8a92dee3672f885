"""Runs the command line in a subprocess."""

import subprocess
import sys


def run_flagpca(*arguments):
    subprocess.run([sys.executable, "-m", "flagpca", *arguments], check=True)
