"""The HTTP API."""

import os

from fastapi import FastAPI, Request

from .agent import answer
from .session import import_session, load_session, save_session
from .store import SessionStore

app = FastAPI()
store = SessionStore(os.environ["REDIS_URL"])


@app.post("/sessions/{name}/questions")
def ask(name: str, question: str):
    session = load_session(store, name)
    result = answer(session, question)
    save_session(store, name, session)
    return {"result": result}


@app.put("/sessions/{name}")
async def upload(name: str, request: Request):
    session = import_session(await request.body())
    save_session(store, name, session)
    return {"messages": len(session.messages)}
