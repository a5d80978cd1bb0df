"""The filters of the ticket lists, in pages and in the API."""

from collections import OrderedDict, defaultdict
from datetime import timedelta
from typing import Any

import django_filters
from django import forms
from django.db.models import BigIntegerField, QuerySet
from django.utils import timezone
from django_filters.widgets import BooleanWidget
from drf_spectacular.utils import extend_schema_field

from triage.accounts.models import User
from triage.criteria.definition import Criteria, Criterion, Option
from triage.criteria.models import CriteriaVersion, Department
from triage.errors import Refused
from triage.text import storable
from triage.tickets.answers import with_answers
from triage.tickets.choices import PRIORITIES, Routing, Status
from triage.tickets.models import Ticket, TicketQuerySet, due_by
from triage.tickets.requesters import requester_key
from triage.tickets.search import search
from triage.tickets.tagging import tag_name, with_tag

DUE_SOON = timedelta(hours=2)
MAX_ANSWERS = 200

_DUE_WITHIN = {"soon": DUE_SOON, "overdue": timedelta()}


def answer_value(criterion: Criterion, option: Option) -> str:
    """What `?answer=` takes. The key's own colons are escaped, so no two answers share a value."""
    key = criterion.key.replace("%", "%25").replace(":", "%3A")
    return f"{key}:{option.id}"


def _read_answer(value: str, criteria: Criteria) -> tuple[Criterion, Option]:
    for criterion in criteria.items:
        for option in criterion.options:
            if value == answer_value(criterion, option):
                return criterion, option
    for criterion in criteria.items:
        typed = value.removeprefix(f"{criterion.key}:")
        if typed != value and (found := criterion.option(typed) or criterion.find(typed)):
            return criterion, found
    raise forms.ValidationError(
        f"“{value[:100]}” is not an answer. Give a criterion's key, a colon and one of its options."
    )


def _whose(tickets: TicketQuerySet, field: str, named: QuerySet[Any]) -> TicketQuerySet:
    """Only given the id itself can the database tell which index is best."""
    pk = named.values_list("pk", flat=True).first()
    return tickets.filter(**{field: pk}) if pk else tickets.none()


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        return super().to_python(storable(value or ""))


class _TagField(_TextField):
    def to_python(self, value: Any) -> str | None:
        typed = super().to_python(value)
        try:
            return typed and tag_name(typed)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class _AnswersField(forms.Field):
    """Gives the ids of the chosen options, by the key of their criterion."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[str, list[str]]:
        values = [storable(each) for each in value or [] if each]
        if not values:
            return {}
        if len(values) > MAX_ANSWERS:
            raise forms.ValidationError(f"Filter by at most {MAX_ANSWERS} answers.")
        criteria = CriteriaVersion.objects.latest().criteria
        chosen = defaultdict(list)
        for each in values:
            criterion, option = _read_answer(each, criteria)
            chosen[criterion.key].append(option.id)
        return dict(chosen)


class _TextFilter(django_filters.CharFilter):
    field_class = _TextField


class _TagFilter(django_filters.CharFilter):
    field_class = _TagField


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class _AnswersFilter(django_filters.Filter):
    field_class = _AnswersField


@extend_schema_field(int)
class _IdFilter(django_filters.Filter):
    field_class = forms.IntegerField


class TicketFilter(django_filters.FilterSet):
    """Give it `request`, whose user is who `assignee=me` means."""

    # Set by a caller who will keep only this status. An answer may be rare there alone.
    implied_status: str | None = None

    department = _TextFilter(method="_department", help_text="A department's key.")
    priority = django_filters.ChoiceFilter(
        choices=[(key, priority.label) for key, priority in PRIORITIES.items()], method="_priority"
    )
    status = django_filters.ChoiceFilter(choices=Status.choices)
    routing = django_filters.ChoiceFilter(choices=Routing.choices)
    external_id = _TextFilter()
    assignee = _TextFilter(method="_assignee", help_text="A username, `me` or `none`.")
    tag = _TagFilter(method="_tag", label="Tag")
    requester = _TextFilter(
        method="_requester", max_length=1000, help_text="An address, with or without a name."
    )
    due = django_filters.ChoiceFilter(
        choices=[("soon", "Overdue, or due within 2 hours"), ("overdue", "Overdue")], method="_due"
    )
    snoozed = django_filters.BooleanFilter(method="_snoozed", widget=BooleanWidget)
    answer = _AnswersFilter(
        method="_answer",
        help_text="`CRITERION:OPTION`, repeatable. Options of one criterion mean any of them.",
    )
    # By name, because the package that finds incidents sits above this one.
    incident = _IdFilter(
        "incident_member__incident",
        label="Incident",
        min_value=1,
        max_value=BigIntegerField.MAX_BIGINT,
        help_text="The id of a likely incident.",
    )
    q = _TextFilter(
        method="_search",
        max_length=300,
        help_text="Words, or starts of words, that must all appear. `#17` also finds ticket 17.",
    )

    class Meta:
        model = Ticket
        fields: list[str] = []

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        """Builds only the filters that are asked for, as each costs a copy and a form field."""
        asked = [pair for pair in self.base_filters.items() if pair[0] in (data or ())]
        self.base_filters = OrderedDict(asked)
        super().__init__(data, *args, **kwargs)

    def _department(self, tickets: TicketQuerySet, _: str, key: str) -> TicketQuerySet:
        return _whose(tickets, "department", Department.objects.filter(key=key))

    def _priority(self, tickets: TicketQuerySet, _: str, key: str) -> TicketQuerySet:
        return tickets.filter(priority=PRIORITIES[key])

    def _assignee(self, tickets: TicketQuerySet, _: str, name: str) -> TicketQuerySet:
        if name == "none":
            return tickets.filter(assignee=None)
        if name != "me":
            return _whose(tickets, "assignee", User.objects.filter(username=name))
        user = getattr(self.request, "user", None)
        # Nothing is ever assigned to an API key.
        return tickets.filter(assignee=user) if isinstance(user, User) else tickets.none()

    def _tag(self, tickets: TicketQuerySet, _: str, name: str) -> TicketQuerySet:
        return with_tag(tickets, name)

    def _requester(self, tickets: TicketQuerySet, _: str, requester: str) -> TicketQuerySet:
        return tickets.filter(requester_key=requester_key(requester))

    def _due(self, tickets: TicketQuerySet, _: str, when: str) -> TicketQuerySet:
        return tickets.filter(due_by(timezone.now() + _DUE_WITHIN[when]), status=Status.OPEN)

    def _snoozed(self, tickets: TicketQuerySet, _: str, is_snoozed: bool) -> TicketQuerySet:
        return tickets.snoozed() if is_snoozed else tickets.awake()

    def _answer(
        self, tickets: TicketQuerySet, _: str, chosen: dict[str, list[str]]
    ) -> TicketQuerySet:
        given = self.form.cleaned_data
        status = Status.OPEN if given.get("due") else given.get("status") or self.implied_status
        return with_answers(tickets, chosen, status=status)

    def _search(self, tickets: TicketQuerySet, _: str, text: str) -> TicketQuerySet:
        return search(tickets, text)
