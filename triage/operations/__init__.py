"""Backup, erasure and the state of an installation."""
