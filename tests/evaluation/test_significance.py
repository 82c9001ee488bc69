import numpy as np
import pytest
from scipy import stats

from keyphrase_hf.evaluation.metric import Statistic, document_statistics
from keyphrase_hf.evaluation.significance import bootstrap_intervals, compare_systems


def means(values):
    return {"score": Statistic.mean_of(np.asarray(values, dtype=float))}


@pytest.fixture
def pair():
    random = np.random.default_rng(1)
    baseline = random.random(400)
    return baseline + random.normal(0.01, 0.1, 400), baseline


def test_interval_of_a_mean_matches_normal_theory(pair):
    expected = stats.norm.interval(0.95, pair[0].mean(), stats.sem(pair[0]))
    assert bootstrap_intervals(means(pair[0]))["score"] == pytest.approx(expected, abs=0.002)


def test_paired_bootstrap_matches_the_paired_t_test(pair):
    result = compare_systems(*map(means, pair))["score"]
    expected = stats.ttest_rel(*pair)
    assert result["difference"] == pytest.approx(np.subtract(*pair).mean())
    assert result["interval"] == pytest.approx(tuple(expected.confidence_interval()), abs=0.001)
    assert result["p"] == pytest.approx(expected.pvalue, abs=0.015)


def test_f_test_is_the_unpaired_t_test_squared(pair):
    result = compare_systems(*map(means, pair), test="f-test", resamples=10)
    assert result["score"]["p"] == pytest.approx(stats.ttest_ind(*pair).pvalue)


def test_pooled_scores_are_pooled_again_in_each_resample():
    hits, predicted = np.random.default_rng(2).integers([[0], [1]], [[2], [30]], (2, 300))
    expected = stats.bootstrap(
        (hits, predicted),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    )
    found = bootstrap_intervals({"p": Statistic(np.stack([hits, predicted]))})["p"]
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.0005)


@pytest.mark.parametrize("test", ["bootstrap", "f-test"])
@pytest.mark.parametrize("protocol", ["default", "meng2017", "chan2019", "zhu"])
def test_every_score_of_every_protocol_can_be_compared(protocol, test):
    gold, sources = [["a b", "x y"]] * 40, ["a b c d"] * 40
    good = document_statistics([["a b", "x y"]] * 36 + [[]] * 4, gold, sources, protocol=protocol)
    poor = document_statistics([["c d"]] * 39 + gold[:1], gold, sources, protocol=protocol)
    for result in compare_systems(good, poor, test=test, resamples=200).values():
        assert 0 < result["interval"][0] <= result["difference"] <= result["interval"][1]
        assert result["p"] < 0.01
    for result in compare_systems(good, good, test=test, resamples=200).values():
        assert result["difference"] == 0
        assert (*result["interval"], result["p"]) == pytest.approx((0, 0, 1))


def test_the_seed_fixes_the_result(pair):
    runs = [bootstrap_intervals(means(pair[0]), resamples=50, seed=seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_constant_scores_do_not_give_nan():
    assert compare_systems(means([0, 0]), means([0, 0]), test="f-test")["score"]["p"] == 1


@pytest.mark.parametrize(
    ("system", "baseline", "options", "message"),
    [
        (means([1, 2]), means([1, 2, 3]), {}, "same documents"),
        (means([1]), means([0]), {}, "two documents"),
        (means([1, 2]), {}, {}, "same protocol"),
        (means([1, 2]), means([1, 2]), {"test": "t"}, "f-test"),
        (means([1, 2]), means([1, 2]), {"resamples": 0}, "one resample"),
    ],
)
def test_bad_comparisons_are_refused(system, baseline, options, message):
    with pytest.raises(ValueError, match=message):
        compare_systems(system, baseline, **options)
