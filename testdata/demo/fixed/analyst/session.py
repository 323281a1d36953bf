"""The conversation so far."""

from pydantic import BaseModel

from .store import SessionStore


class Session(BaseModel):
    messages: list[dict[str, str]] = []


def load_session(store: SessionStore, name: str) -> Session:
    blob = store.read(name)
    if blob is None:
        return Session()
    return Session.model_validate_json(blob)


def save_session(store: SessionStore, name: str, session: Session) -> None:
    store.write(name, session.model_dump_json().encode())


def import_session(exported: bytes) -> Session:
    return Session.model_validate_json(exported)
