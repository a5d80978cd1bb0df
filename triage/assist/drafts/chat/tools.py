"""A typed function as a tool. Its signature is the schema, and its docstring the description."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError, create_model


class BadCall(Exception):
    """The message tells the model how to call better."""


class Tool:
    """The function gives a text for each thing that it finds."""

    def __init__(self, function: Callable[..., list[str]]) -> None:
        self.name = function.__name__
        self._function = function
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in inspect.signature(function).parameters.items()
        }
        self._arguments = create_model(self.name, **fields)

    @property
    def schema(self) -> dict[str, Any]:
        function = {
            "name": self.name,
            "description": inspect.getdoc(self._function),
            "parameters": self._arguments.model_json_schema(),
        }
        return {"type": "function", "function": function}

    def run(self, arguments: str) -> list[str]:
        """Arguments that the function does not have are ignored."""
        try:
            read = self._arguments.model_validate_json(arguments)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, e['loc'])) or 'JSON'}: {e['msg']}" for e in error.errors()
            )
            raise BadCall(f"Bad arguments. {'; '.join(faults)}.") from None
        return self._function(**dict(read))
