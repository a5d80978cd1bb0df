from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core.checks import Error, register

SMALLEST_BUDGET = 2000


class DraftsConfig(AppConfig):
    name = "triage.assist.drafts"

    def ready(self) -> None:
        register(check_chat_model)


def check_chat_model(**_: Any) -> list[Error]:
    if not (settings.CHAT_BASE_URL or settings.CHAT_MODEL):
        return []
    needs = {
        "BASE_URL must start with http:// or https://": settings.CHAT_BASE_URL.startswith(
            ("http://", "https://")
        ),
        "MODEL must name the model": settings.CHAT_MODEL,
        "TIMEOUT must be more than 0 and at most 3600": 0 < settings.CHAT_TIMEOUT <= 3600,
        "MAX_TOKENS must be more than 0": settings.CHAT_MAX_TOKENS > 0,
        f"PROMPT_BUDGET must be at least {SMALLEST_BUDGET}": settings.CHAT_PROMPT_BUDGET
        >= SMALLEST_BUDGET,
    }
    hint = "docs/reply-help.md shows how to set up a chat model."
    unmet = [need for need, is_met in needs.items() if not is_met]
    return [Error(f"TRIAGE_CHAT_{need}.", hint=hint, id="drafts.E001") for need in unmet]
