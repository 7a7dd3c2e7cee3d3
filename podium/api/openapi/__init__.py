"""The OpenAPI document, from the route handlers and the games' structs."""

from podium.api.openapi.document import openapi_document

__all__ = ["openapi_document"]
