"""A client for OpenAI-compatible chat models, and the loop that lets one call tools."""
