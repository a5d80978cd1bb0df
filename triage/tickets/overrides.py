import json

from pydantic import BaseModel, ConfigDict

from triage.criteria.definition import Roles
from triage.tickets.choices import Priority


class Overrides(BaseModel):
    """What people have settled about a ticket. Each field that is set beats the model's answer."""

    model_config = ConfigDict(frozen=True)

    department: str | None = None
    fits_a_department: bool | None = None
    is_urgent: bool | None = None
    frustration: float | None = None  # From 0 for the lowest level to 1 for the highest.
    is_spam: bool | None = None
    priority: Priority | None = None
    answers: dict[str, str] | None = None  # An option's id, by criterion, with or without a role.

    def said(self, roles: Roles) -> dict[str, str]:
        """People's answers, with those that moving a ticket implies."""
        said = dict(self.answers or {})
        if self.department:
            said[roles.department] = self.department
        for key, is_yes in ((roles.applies, self.fits_a_department), (roles.spam, self.is_spam)):
            if key and is_yes is not None:
                said[key] = json.dumps(is_yes)
        return said
