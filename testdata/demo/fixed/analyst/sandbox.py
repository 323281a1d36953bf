"""Runs the model's code in a container that has no network."""

import subprocess

COMMAND = ["docker", "run", "--rm", "--interactive", "--network=none", "analyst-runner"]


def run_in_sandbox(code: str) -> bytes:
    finished = subprocess.run(COMMAND, input=code.encode(), capture_output=True, timeout=60)
    return finished.stdout
