"""What the admin asks about every ticket. Lists keep their order, which can move an answer."""

import json
import secrets
from typing import Literal

from pydantic import BaseModel, Field

from judgments import Choice, Noul, Question, Score
from judgments.companion import applies_key, applies_question
from judgments.questions import Wording
from triage.criteria.rules import Rule

Kind = Literal["noul", "choice", "score"]
Mode = Literal["decides", "suggests", "off"]

MODES: dict[Mode, str] = {"decides": "Decides by itself", "suggests": "Only suggests", "off": "Off"}
YES, NO = "true", "false"
DEFAULT_THRESHOLD = 0.5
# By role: wrong among tickets that route themselves, urgent ones missed, genuine ones sent to spam.
DEFAULT_ACCEPTED_ERRORS = {"department": 0.05, "urgency": 0.1, "spam": 0.02}


def as_text(wording: Wording | None) -> str:
    if isinstance(wording, dict | list):
        return json.dumps(wording, ensure_ascii=False)
    return wording or ""


def name_from(key: str) -> str:
    words = key.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


class Option(BaseModel):
    """A choice's option, a score's level, or one side of a yes/no. Labels refer to its `id`."""

    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    name: str = ""
    description: Wording | None = None

    @property
    def title(self) -> str:
        return self.name or as_text(self.description)


class Criterion(BaseModel):
    key: str
    name: str
    kind: Kind
    instructions: Wording | None = None
    options: list[Option]
    threshold: float = DEFAULT_THRESHOLD  # In force until spot checks give another.
    accepted_error: float | None = None  # None takes the default for its role.
    mode: Mode = "decides"

    @classmethod
    def from_question(cls, key: str, question: Question) -> "Criterion":
        match question:
            case Noul():
                options = sides(question.when_true, question.when_false)
            case Choice():
                options = [
                    Option(id=option, name=name_from(option), description=description)
                    for option, description in question.criteria.items()
                ]
            case Score():
                options = [Option(description=level) for level in question.criteria]
        return cls(
            key=key,
            name=name_from(key.removeprefix("is_")),
            kind=question.type,
            instructions=question.instructions,
            options=options,
        )

    def to_question(self) -> Question:
        match self.kind:
            case "noul":
                yes, no = self.options
                return Noul(self.instructions, yes.description, no.description)
            case "choice":
                return Choice(self.instructions, {o.id: o.description for o in self.options})
            case "score":
                return Score(self.instructions, [o.description or "" for o in self.options])

    @property
    def by_outcome(self) -> dict[str, Option]:
        """The options, keyed as an answer's probabilities are."""
        if self.kind == "score":
            return {str(level): option for level, option in enumerate(self.options)}
        return {option.id: option for option in self.options}

    def option(self, option_id: str) -> Option | None:
        return next((option for option in self.options if option.id == option_id), None)

    def find(self, typed: str) -> Option | None:
        """The option that someone means by its key, level number or name, in any case."""
        options = self.by_outcome
        loosely = {option.title.casefold(): option for option in self.options}
        loosely |= {outcome.casefold(): option for outcome, option in options.items()}
        return options.get(typed) or loosely.get(typed.strip().casefold())


def sides(when_true: Wording | None = None, when_false: Wording | None = None) -> list[Option]:
    return [
        Option(id=YES, name="Yes", description=when_true),
        Option(id=NO, name="No", description=when_false),
    ]


class Roles(BaseModel):
    """The keys of the criteria that routing acts on."""

    department: str
    urgency: str | None = None
    frustration: str | None = None
    spam: str | None = None

    @property
    def applies(self) -> str:
        return applies_key(self.department)


ROLE_KINDS: dict[str, Kind] = {
    "department": "choice",
    "urgency": "noul",
    "frustration": "score",
    "spam": "noul",
}


class Criteria(BaseModel):
    items: list[Criterion]
    roles: Roles
    tighten: bool = True  # Whether a threshold that misses its target is raised, or only reported.
    rules: list[Rule] = []

    def __getitem__(self, key: str) -> Criterion:
        if criterion := self.get(key):
            return criterion
        raise KeyError(key)

    def get(self, key: str | None) -> Criterion | None:
        return next((criterion for criterion in self.items if criterion.key == key), None)

    def if_asked(self, key: str | None) -> Criterion | None:
        criterion = self.get(key)
        return criterion if criterion and criterion.mode != "off" else None

    @property
    def asked(self) -> list[Criterion]:
        """Only the editor and the criteria file show one that is off."""
        return [criterion for criterion in self.items if criterion.mode != "off"]

    @property
    def rules_on(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.is_on]

    @property
    def department(self) -> Criterion:
        return self[self.roles.department]

    @property
    def department_names(self) -> dict[str, str]:
        return {option.id: option.name for option in self.department.options}

    @property
    def others(self) -> list[Criterion]:
        """Every criterion but the two that choose the department."""
        choosing = (self.roles.department, self.roles.applies)
        return [criterion for criterion in self.items if criterion.key not in choosing]

    @property
    def accepted_errors(self) -> dict[str, float]:
        """By key, for the criteria whose error is bounded. The department comes first."""
        return {
            key: self[key].accepted_error or default
            for role, default in DEFAULT_ACCEPTED_ERRORS.items()
            if self.if_asked(key := getattr(self.roles, role))
        }

    @property
    def questions(self) -> dict[str, Question]:
        return {criterion.key: criterion.to_question() for criterion in self.asked}

    def with_companion(self) -> "Criteria":
        """Words "does any department apply?" from today's departments, unless the admin has."""
        choice = self.department.to_question()
        assert isinstance(choice, Choice)
        companion = Criterion.from_question(self.roles.applies, applies_question(choice))
        companion.name = "Fits a department"
        if earlier := self.get(companion.key):
            if _opening(earlier) != _opening(companion):
                return self
            companion.threshold = earlier.threshold
        items = [criterion for criterion in self.items if criterion.key != companion.key]
        items.insert(items.index(self.department) + 1, companion)
        return self.model_copy(update={"items": items})


def _opening(criterion: Criterion) -> str:
    """A generated companion opens with the same question, whatever options follow."""
    return as_text(criterion.instructions).partition("?")[0]
