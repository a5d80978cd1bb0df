import pytest

from judgments import NoulAnswer, metrics

ANSWERS = [NoulAnswer(noul=noul) for noul in (0.95, 0.95, 0.65, 0.05)]
TRUTHS = ["true", "true", "false", "false"]


def test_figures_match_those_worked_out_on_paper():
    assert metrics.accuracy(ANSWERS, TRUTHS) == 0.75
    assert metrics.macro_f1(ANSWERS, TRUTHS) == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert metrics.calibration_error(ANSWERS, TRUTHS) == pytest.approx((0.15 + 0.65) / 4)


def test_a_hindsight_threshold_never_splits_a_tie():
    assert metrics.hindsight_threshold([0.9, 0.5, 0.5], [False, False, True], target=0.1) == 0.9
    assert metrics.hindsight_threshold([0.9], [True], target=0.1) is None


def test_outsiders_are_caught_under_the_insiders_lowest_share():
    insiders = [n / 100 for n in range(100)]
    assert metrics.share_caught([0.01, 0.049, 0.05, 0.5], insiders, flagged=0.05) == 0.5
