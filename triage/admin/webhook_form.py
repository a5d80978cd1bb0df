from typing import Any

from django import forms

from triage.admin.base import CHECKLIST
from triage.criteria.models import Department
from triage.errors import Refused
from triage.tickets.choices import PRIORITIES
from triage.webhooks import managing
from triage.webhooks.models import Topic, Webhook

TOPICS = [(topic.value, topic.label) for topic in Topic if topic != Topic.TEST]


class WebhookForm(forms.ModelForm[Webhook]):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        widget=forms.URLInput({"class": "vURLField", "autocomplete": "off"}),
        help_text="It is stored encrypted, and only its host is shown again.",
    )
    topics = forms.MultipleChoiceField(
        label="Events", choices=TOPICS, initial=[Topic.ROUTED], widget=CHECKLIST
    )
    departments = forms.ModelMultipleChoiceField(
        Department.objects.none(),
        label="Only these departments",
        required=False,
        widget=CHECKLIST,
        help_text="Tick none for all tickets. Those that need review have no department yet.",
    )
    priorities = forms.MultipleChoiceField(
        label="Only these priorities",
        choices=[(key, priority.label) for key, priority in PRIORITIES.items()],
        required=False,
        widget=CHECKLIST,
        help_text="Tick none for all tickets.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Dropping a retired department from the filter could leave it empty, which means all.
        chosen = [department.pk for department in self.initial.get("departments", [])]
        offered = Department.objects.open() | Department.objects.filter(pk__in=chosen)
        self.fields["departments"].queryset = offered  # type: ignore[attr-defined]
        if self.instance.pk:
            self.fields["url"].required = False
            self.fields["url"].widget.attrs["placeholder"] = f"{self.instance.host}/…"
            self.fields["url"].help_text = "Leave it empty to keep the address."

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            if url:
                managing.host_of(url)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return url

    def clean(self) -> None:
        super().clean()
        if not self.instance.pk and Webhook.objects.count() >= managing.MAX_WEBHOOKS:
            raise forms.ValidationError(
                f"There can be {managing.MAX_WEBHOOKS} webhooks. Delete one first."
            )
