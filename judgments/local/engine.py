"""Scores each outcome of a question by similarity and by entailment."""

from pathlib import Path

import numpy as np

from judgments.answers import Answer, build_answer
from judgments.backend import State
from judgments.companion import applies_key
from judgments.local.runtime import Floats, Network
from judgments.questions import Choice, Noul, Question, Questions
from judgments.wording import plain_text


class Engine:
    def __init__(self, *folders: Path, threads: int | None) -> None:
        self._encoder, self._entailment = (Network(folder, threads) for folder in folders)

    def answer(self, state: State, questions: Questions) -> dict[str, Answer]:
        text = plain_text(state)[:2000].encode(errors="replace").decode()
        companions = {applies_key(key) for key in questions}
        answers = {}
        for key, question in questions.items():
            applies = key in companions and isinstance(question, Noul)
            odds = np.exp([2.0, 0.0] if applies else self._logits(text, question))
            shares = dict(zip(question.outcomes, odds / odds.sum(), strict=True))
            answers[key] = build_answer(question, shares)
        return answers

    def _logits(self, text: str, question: Question) -> list[float]:
        if isinstance(question, Noul):
            statement = plain_text(question.when_true or question.instructions)
            return [self._entails(text, statement) + 1, 0]
        if isinstance(question, Choice):
            vector = self._embed(text)
            options = (f"{key}: {plain_text(each)}" for key, each in question.criteria.items())
            return [60 * float(self._embed(option) @ vector) for option in options]
        return [self._entails(text, plain_text(level)) / 2 for level in question.criteria]

    def _embed(self, text: str) -> Floats:
        vector: Floats = self._encoder.run(self._encoder.tokenize(text)[:254])[0]
        return vector / np.linalg.norm(vector)

    def _entails(self, text: str, statement: str) -> float:
        premise, hypothesis = map(self._entailment.tokenize, (text, statement))
        yes, no = self._entailment.run(premise[:160], hypothesis[:64])[0]
        return float(yes - no)
