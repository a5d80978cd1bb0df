import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    # Tokens are random and long, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
