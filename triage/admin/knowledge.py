from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from triage.admin.base import RecordAdmin
from triage.assist.knowledge.articles import passages_of, save_article
from triage.assist.knowledge.models import Article
from triage.errors import Refused


class ArticleForm(forms.ModelForm[Article]):
    def clean_body(self) -> str:
        body: str = self.cleaned_data["body"]
        try:
            passages_of(Article(pk=self.instance.pk, body=body))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return body


@admin.register(Article)
class ArticleAdmin(RecordAdmin[Article]):
    introduction = (
        "A ticket's page suggests the passages that fit it. Write articles here, "
        "or load a folder of Markdown files with the import_articles command."
    )
    form = ArticleForm
    list_display = ["title", "url", "file"]
    search_fields = ["title", "body"]

    def has_delete_permission(self, request: HttpRequest, obj: Article | None = None) -> bool:
        return True  # A reply keeps its own copy of the text.

    def save_model(self, request: HttpRequest, obj: Article, form: Any, change: bool) -> None:
        obj.is_sample = False  # Someone's own words must not go with the samples.
        save_article(article=obj)
