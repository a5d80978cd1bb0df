"""Suggestions for a reply, and the articles that they come from."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from triage.assist.knowledge.markdown import as_html
from triage.assist.knowledge.models import Article
from triage.assist.knowledge.suggesting import suggestions_for
from triage.web.access import PageRequest, find_ticket

# 1 and 2 answer the question in a ticket's banner, which a slip must never do.
KEYS = "345678"


@require_GET
def suggestions(request: PageRequest, ticket_id: int) -> HttpResponse:
    if not (ticket := find_ticket(request, ticket_id)):
        return HttpResponse()  # A quick agent has already sent it to another department.
    found = list(zip(KEYS, suggestions_for(ticket, actor=request.user), strict=False))
    return render(request, "assist/suggestions.html#found", {"suggestions": found})


@require_GET
def article(request: PageRequest, article_id: int) -> HttpResponse:
    found = get_object_or_404(Article, pk=article_id)
    html = as_html(found.body, title=found.title)
    return render(request, "assist/article.html", {"article": found, "html": html})
