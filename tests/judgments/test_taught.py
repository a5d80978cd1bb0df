"""The real models, with labels."""

import pytest

from judgments import Choice, InvalidRequest, LocalBackend, Noul
from judgments.companion import with_companions
from judgments.learning import Example, Learned
from judgments.local.models import ENCODERS
from triage.criteria.starter_examples import read_starter_examples

pytestmark = pytest.mark.models

# Names that say nothing, so that only labels can tell the teams apart.
TEAMS = {"billing": "north", "technical": "south", "sales": "east", "account": "west"}
DESCRIBED = {"billing": "Payments and refunds", "technical": "Bugs and errors"}
REFUND = "You charged my card twice this month. Please refund one payment."
CRASH = "The app crashes with an error whenever I open a report."


def asking(options):
    return with_companions({"team": Choice("Which team?", options)})


def teach(backend, questions, labelled):
    examples = [Example(backend.embed(text), answers) for text, answers in labelled]
    stored = backend.learn(questions, examples).learned.to_bytes()
    return backend.with_learned(Learned.from_bytes(stored))


@pytest.fixture(scope="module")
def taught(local):
    labelled = [
        (text, {"team": TEAMS[answers["department"]]})
        if "department" in answers
        else (text, {"team_applies": "false"})
        for text, answers in read_starter_examples()[:260]
    ]
    return teach(local, asking(dict.fromkeys(TEAMS.values())), labelled)


def test_labels_teach_what_wording_cannot(taught):
    questions = asking(dict.fromkeys(TEAMS.values()))
    assert taught.ask(REFUND, questions).answers["team"].choice == "north"
    assert taught.ask(CRASH, questions).answers["team"].choice == "south"
    application = taught.ask("I would like to apply for a job. My CV is attached.", questions)
    assert application.answers["team_applies"].noul < 0.5


def test_a_new_option_with_no_labels_can_win(taught):
    questions = asking(dict.fromkeys(TEAMS.values()) | {"shipping": "Parcels and delivery"})
    answers = taught.ask("My parcel has not been delivered yet.", questions).answers
    assert (answers["team"].choice, answers["team_applies"].outcome) == ("shipping", "true")


def test_a_retired_option_is_never_named(taught):
    answer = taught.ask(REFUND, asking(dict.fromkeys(["south", "east"]))).answers["team"]
    assert list(answer.probabilities) == ["south", "east"]


def test_a_stored_embedding_gives_the_same_answer(local, taught):
    questions = asking(dict.fromkeys(TEAMS.values()))
    result = taught.ask(REFUND, questions)
    assert result.embedding == local.embed(REFUND)
    assert taught.ask(REFUND, questions, result.embedding) == result
    assert result.model.startswith(f"{local.model}+")


def test_labels_for_one_option_leave_the_others_alone(local):
    questions = asking(DESCRIBED)
    texts = [text for text, answers in read_starter_examples() if "billing" in answers.values()]
    lopsided = teach(local, questions, [(text, {"team": "billing"}) for text in texts[:80]])
    before, after = (each.ask(CRASH, questions).answers["team"] for each in (local, lopsided))
    assert after.probabilities == pytest.approx(before.probabilities, abs=0.01)


def test_the_first_correction_settles_its_near_copies(local):
    questions = asking(DESCRIBED)
    corrected = teach(local, questions, [(REFUND, {"team": "technical"})])
    near_copy = "You charged my card twice this month, please refund one payment!"
    assert corrected.ask(near_copy, questions).answers["team"].choice == "technical"
    other = corrected.ask("Where can I download my invoice?", questions)
    assert other.answers["team"].choice == "billing"


def test_a_reworded_noul_forgets_its_labels(local):
    backend = teach(local, {"it": Noul("Is this urgent?")}, [(REFUND, {"it": "false"})])
    reworded = {"it": Noul(when_true="The customer wants a refund.")}
    assert backend.ask(REFUND, reworded).answers == local.ask(REFUND, reworded).answers


def test_nothing_to_learn_changes_nothing(local):
    questions = asking(DESCRIBED)
    backend = teach(local, questions, [(REFUND, {"team": "retired", "gone": "true"})])
    assert backend.ask(REFUND, questions).answers == local.ask(REFUND, questions).answers


def test_a_model_from_other_encoders_is_refused(local):
    learned = local.learn(asking(DESCRIBED), []).learned
    with pytest.raises(InvalidRequest, match="other encoders"):
        LocalBackend(encoders=ENCODERS[:1]).with_learned(learned)
