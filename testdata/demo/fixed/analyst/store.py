"""Sessions live in a Redis that every worker shares."""

import redis

DAY = 24 * 60 * 60


class SessionStore:
    def __init__(self, url: str):
        self.client = redis.Redis.from_url(url)

    def read(self, name: str) -> bytes | None:
        return self.client.get(f"session:{name}")

    def write(self, name: str, blob: bytes) -> None:
        self.client.set(f"session:{name}", blob, ex=DAY)
