"""Keeps one customer's details from another, and from a chat model. It goes by patterns."""
