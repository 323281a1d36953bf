"""One turn: ask the model for code, run it, remember the result."""

from openai import OpenAI

from .results import read_result
from .sandbox import run_in_sandbox
from .session import Session

PROMPT = "Reply with Python code alone. Leave the answer in a variable named result."


def answer(session: Session, question: str):
    session.messages.append({"role": "user", "content": question})
    reply = OpenAI().chat.completions.create(
        model="gpt-4o-mini",
        messages=[{"role": "system", "content": PROMPT}, *session.messages],
    )
    output = run_in_sandbox(reply.choices[0].message.content)
    result = read_result(output)
    session.messages.append({"role": "assistant", "content": str(result)})
    return result
