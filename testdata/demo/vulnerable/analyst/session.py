"""The conversation so far."""

import pickle
from dataclasses import dataclass, field

from .store import SessionStore


@dataclass
class Session:
    messages: list[dict[str, str]] = field(default_factory=list)


def load_session(store: SessionStore, name: str) -> Session:
    blob = store.read(name)
    if blob is None:
        return Session()
    return pickle.loads(blob)


def save_session(store: SessionStore, name: str, session: Session) -> None:
    store.write(name, pickle.dumps(session))


def import_session(exported: bytes) -> Session:
    return pickle.loads(exported)
