"""The thresholds that spot checks have set. Each holds for one model and one basis only."""

import hashlib

from django.conf import settings
from pydantic_core import to_json

from judgments.thresholds import Standing
from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion
from triage.learning.models import Measurement
from triage.tickets.thresholds import Threshold


def digest(value: object) -> str:
    return hashlib.sha256(to_json(value)).hexdigest()[:32]


def basis_of(key: str, criteria: Criteria) -> str:
    """Changes with whatever could change this criterion's error. A new name could not."""
    roles = criteria.roles
    deciding = [roles.department, roles.applies] if key == roles.department else [key]
    items = [criteria[item] for item in (*deciding, roles.spam) if item]
    parts = [(item.key, item.to_question(), item.threshold) for item in items]
    return digest([parts, criteria.accepted_errors[key], criteria.tighten])


def measurements_for(criteria: Criteria) -> dict[str, Measurement]:
    stored = Measurement.objects.filter(criterion__in=criteria.accepted_errors)
    return {m.criterion: m for m in stored if m.basis == basis_of(m.criterion, criteria)}


def first_standing(key: str, criteria: Criteria) -> Standing:
    return Standing.begin(target=criteria.accepted_errors[key], starting=criteria[key].threshold)


def thresholds_in_force(criteria: Criteria, *, model: str) -> dict[str, Threshold]:
    """A certificate covers the model it tested. A tightening stays until checks lift it."""
    return {
        key: Threshold(standing.threshold, standing.source, standing.target)
        for key, measurement in measurements_for(criteria).items()
        if (standing := measurement.standing).source == "tightened"
        or (standing.is_certified and measurement.model == model)
    }


def is_certified() -> bool:
    """Whether routing to departments is."""
    criteria = CriteriaVersion.objects.latest().criteria
    measurement = measurements_for(criteria).get(criteria.roles.department)
    return measurement is not None and measurement.standing.is_certified


def can_certify() -> bool:
    """The model behind a hosted alias may change unseen."""
    return settings.BACKEND == "local" or "latest" not in settings.SYSTEMONE_MODEL
