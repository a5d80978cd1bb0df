"""The loaded models, and how they answer questions about one text."""

import os
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from judgments.answers import Answer, build_answer
from judgments.backend import State
from judgments.companion import applies_key, without_companions
from judgments.embeddings import Floats, pack, unpack
from judgments.learning import Learned
from judgments.learning.blending import Estimate, Lesson
from judgments.local import untaught
from judgments.local.encoding import Encoders
from judgments.local.entailment import Entailment
from judgments.local.models import Encoder, Model
from judgments.local.passages import Focus, Passages
from judgments.local.runtime import Network
from judgments.local.statements import option_texts
from judgments.local.store import ModelStore
from judgments.questions import Choice, Noul, Question, Questions
from judgments.tickets import shorten
from judgments.wording import plain_text

# Entailment is not worth its time when it could move less than this share of an answer.
NEGLIGIBLE = 0.05
MOST_THREADS = 8


class Engine:
    def __init__(
        self, store: ModelStore, encoders: Sequence[Encoder], entailment: Model, threads: int | None
    ) -> None:
        self._store, self._entailment, self._threads = store, entailment, threads
        networks = {each: store.load(each, partial(Network, threads=1)) for each in encoders}
        self.encoders = Encoders(networks, threads or min(os.cpu_count() or 1, MOST_THREADS))
        self.passages = Passages(self.encoders)

    @cached_property
    def entailment(self) -> Entailment:
        """The largest model stays on disk while every question is a learned one."""
        read = partial(Network, threads=self._threads)
        return Entailment(self._store.load(self._entailment, read))

    def describe(self, choice: Choice) -> Floats:
        return self.encoders.describe(option_texts(choice))


class Reading:
    """One state. Each costly step runs once, and only if a question needs it."""

    def __init__(
        self,
        engine: Engine,
        state: State,
        learned: Learned | None = None,
        embedding: bytes | None = None,
    ) -> None:
        self._engine, self._learned = engine, learned
        self.whole = shorten(plain_text(state)).encode(errors="replace").decode()
        self.embedding = embedding or pack(self._focus.views)
        (self._views,) = unpack([self.embedding])

    def answer(self, questions: Questions) -> dict[str, Answer]:
        shares: dict[str, Sequence[float]] = {}
        for key, question in without_companions(questions).items():
            estimate = self._estimate(key, question)
            shares[key] = estimate.shares.clip(0, 1).tolist()
            if isinstance(question, Choice):
                fits = min(1, max(0, estimate.fits))
                shares.setdefault(applies_key(key), [fits, 1 - fits])
        return {
            key: build_answer(question, dict(zip(question.outcomes, shares[key], strict=True)))
            for key, question in questions.items()
        }

    def _estimate(self, key: str, question: Question) -> Estimate:
        similarity = np.zeros(len(question.outcomes), np.float32)
        if isinstance(question, Choice):
            similarity = np.vecdot(self._engine.describe(question), self._views.ravel())
        lesson = self._lesson(key, question, similarity)
        if lesson is None:
            return self._untaught(question, similarity)
        rough = untaught.shares_by_similarity(similarity)
        if lesson.kept(rough).sum() < NEGLIGIBLE:
            return lesson.blend(Estimate(rough))
        return lesson.recall(lesson.blend(self._untaught(question, similarity)), self._views)

    def _lesson(self, key: str, question: Question, similarity: Floats) -> Lesson | None:
        head = self._learned.heads.get(key) if self._learned else None
        if not (self._learned and head and head.serves(question)):
            return None
        return Lesson(self._learned, key, question, self._cosines, similarity)

    def _untaught(self, question: Question, similarity: Floats) -> Estimate:
        if isinstance(question, Choice):
            return Estimate(*untaught.weigh_choice(question, similarity, self._entails))
        if isinstance(question, Noul):
            bias = self._engine.entailment.bias
            return Estimate(untaught.weigh_noul(question, self._entails, bias))
        return Estimate(untaught.weigh_score(question, self._entails))

    def _entails(self, statement: str) -> float:
        return self._engine.entailment.recall(self.whole, statement, lambda: self._focus.text)

    @cached_property
    def _focus(self) -> Focus:
        return self._engine.passages.focus(self.whole)

    @cached_property
    def _cosines(self) -> Floats:
        assert self._learned
        return self._learned.cosines(self._views)
