import hashlib
import json
from collections import Counter, defaultdict
from types import SimpleNamespace

from judgments import FakeBackend


class FakeLearned(dict):
    """For each topic, which is a text's first word, the commonest outcome of each question."""

    @classmethod
    def from_bytes(cls, content):
        return cls(json.loads(content))

    def to_bytes(self):
        return json.dumps(self, sort_keys=True).encode()

    @property
    def name(self):
        return hashlib.sha256(self.to_bytes()).hexdigest()[:8]


class FakeModels(FakeBackend):
    """Stands in for `LocalBackend`. `download` is called with the progress callback.

    `topics` has scripts for texts with a given first word. What it has learned beats them.
    """

    model = "fake"
    encoder = "first-word"
    is_prepared = True

    def __init__(self, **scripts):
        super().__init__(**scripts)
        self.topics = {}
        self.embedded = []
        self.fits = []

    def download(self, on_progress):
        on_progress(1)

    def prepare(self, on_progress=lambda share: None):
        self.download(on_progress)
        self.is_prepared = True

    def embed(self, state):
        self.embedded.append(state)
        return _topic(state).encode()

    def ask(self, state, questions, embedding=None):
        self.calls.append((state, questions))
        return self.answer(state, questions, self.model, {})

    def answer(self, state, questions, model, learned):
        topic = _topic(state)
        scripts = self.scripts | self.topics.get(topic, {}) | learned.get(topic, {})
        result = FakeBackend(**scripts).ask(state, questions)
        return result.model_copy(update={"model": model, "embedding": topic.encode()})

    def learn(self, questions, examples):
        self.fits.append(examples)
        rows = [(example.embedding.decode(), example.answers) for example in examples]
        votes = defaultdict(lambda: defaultdict(Counter))
        for topic, answers in rows:
            for key, outcome in answers.items():
                votes[topic][key][outcome] += 1
        learned = {
            topic: {key: _commonest(count) for key, count in counts.items()}
            for topic, counts in votes.items()
        }
        guesses = [
            {key: _commonest(votes[topic][key] - Counter([own])) for key, own in answers.items()}
            for topic, answers in rows
        ]
        return SimpleNamespace(learned=FakeLearned(learned), guesses=guesses)

    def with_learned(self, learned):
        model = f"fake+{learned.name}"
        return SimpleNamespace(
            model=model,
            ask=lambda state, questions, embedding=None: self.answer(
                state, questions, model, learned
            ),
        )


def _topic(state):
    return next(iter(str(state).lower().split()), "")


def _commonest(count):
    return max(count, key=count.get, default="")
