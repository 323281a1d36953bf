"""The container prints a digest, then the value that the code computed."""

import hashlib
import pickle


def read_result(output: bytes):
    digest, payload = output[:32], output[32:]
    if hashlib.sha256(payload).digest() != digest:
        raise ValueError("the result is corrupt")
    return pickle.loads(payload)
