from typing import Any

from drf_spectacular.generators import SchemaGenerator


class Document(SchemaGenerator):
    """The OpenAPI document. An empty query parameter counts as absent, and no body is optional."""

    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        document = super().get_schema(request, public)  # type: ignore[no-untyped-call]
        operations = [each for path in document["paths"].values() for each in path.values()]
        for parameter in (p for each in operations for p in each.get("parameters", ())):
            if parameter["in"] == "query":
                parameter["allowEmptyValue"] = True
        for body in (each["requestBody"] for each in operations if "requestBody" in each):
            body["required"] = True
        return document
