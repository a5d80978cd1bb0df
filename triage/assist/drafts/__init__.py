"""Replies drafted by a chat model, and checked before an agent reads them."""
