"""Fits a model on the lessons, and compares it with the last one on those lessons alone."""

from collections.abc import Mapping, Sequence

from judgments.thresholds import Tally
from triage.backends import get_local_backend
from triage.criteria.definition import Criteria
from triage.learning.active import taught_by
from triage.learning.embeddings import Progress, embeddings_of, text_of
from triage.learning.lessons import Lesson, Source
from triage.learning.models import FittedModel
from triage.learning.standings import digest

# Any refit loses a few answers by chance. It is refused only on evidence this strong.
RISK_OF_REFUSING = 0.01
NEW_LESSONS_COMPARED = 200


def refit(
    lessons: Sequence[Lesson], criteria: Criteria, last: FittedModel | None, on_progress: Progress
) -> FittedModel | None:
    """The best model to date: a new and unsaved one, or `last`. None if nothing teaches."""
    from judgments.learning import Example  # Brings in scipy, which most processes never need.

    if not lessons:
        return None
    backend, wording = get_local_backend(), digest(criteria.questions)
    names = {lesson.name(key) for lesson in lessons for key in lesson.outcomes}
    # A model that knows a withdrawn answer, or was fitted for other wording, is no yardstick.
    is_comparable = last is not None and (last.encoder, last.wording) == (backend.encoder, wording)
    if last and is_comparable and last.guessed.keys() == names:
        return last
    vectors = embeddings_of([lesson.source for lesson in lessons], on_progress)
    lessons = [lesson for lesson in lessons if lesson.source in vectors]
    fit = backend.learn(
        criteria.questions, [Example(vectors[lesson.source], lesson.outcomes) for lesson in lessons]
    )
    guessed = {
        lesson.name(key): guesses[key] == outcome if key in guesses else None
        for lesson, guesses in zip(lessons, fit.guesses, strict=True)
        for key, outcome in lesson.outcomes.items()
    }
    new = FittedModel(
        encoder=backend.encoder, wording=wording, guessed=guessed, weights=fit.learned.to_bytes()
    )
    if last and is_comparable and last.guessed.keys() <= names and _is_worse(guessed, last.guessed):
        # What it gained on the new lessons may outweigh what it lost on the old.
        on_all = _answers_of(last, lessons, vectors, criteria)
        if _is_worse(guessed, on_all):
            return last
    return new


def _is_worse(new: Mapping[str, bool | None], old: Mapping[str, bool | None]) -> bool:
    """A sign test on the answers that just one of the two got right."""
    differing = [right for name, right in old.items() if {right, new.get(name)} == {True, False}]
    return Tally(len(differing), wrong=differing.count(True)).lower_bound(RISK_OF_REFUSING) > 0.5


def _answers_of(
    last: FittedModel, lessons: Sequence[Lesson], vectors: dict[Source, bytes], criteria: Criteria
) -> dict[str, bool | None]:
    """Old and new lessons are thinned alike, or many new ones could never outweigh the old."""

    def is_new(lesson: Lesson) -> bool:
        return any(lesson.name(key) not in last.guessed for key in lesson.outcomes)

    backend, right = taught_by(last.pk), {}
    step = 1 + sum(map(is_new, lessons)) // (NEW_LESSONS_COMPARED + 1)
    for lesson in lessons[::step]:
        if is_new(lesson):
            text, vector = text_of(lesson.source), vectors[lesson.source]
            answers = backend.ask(text, criteria.questions, embedding=vector).answers
            for key, outcome in lesson.outcomes.items():
                right[lesson.name(key)] = answers[key].outcome == outcome
    names = (lesson.name(key) for lesson in lessons[::step] for key in lesson.outcomes)
    return {name: last.guessed.get(name, right.get(name)) for name in names}
