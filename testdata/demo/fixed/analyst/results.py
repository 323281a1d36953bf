"""The container prints the value that the code computed, as JSON."""

from pydantic import BaseModel, JsonValue


class Result(BaseModel):
    value: JsonValue


def read_result(output: bytes) -> JsonValue:
    return Result.model_validate_json(output).value
