"""What a user of NewClassFinder is told."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

import eulac
from eulac.baselines import HDBSCANGroups, KMeansGroups
from eulac.discovery import KNOWN, SCATTERED, NewClassFinder
from eulac.discovery._suggestion import labelling_order
from eulac.metrics import matched_accuracy
from tests.problems import bundled

from .problems import clusters


def fitted(problem, **params):
    return NewClassFinder(random_state=0, **params).fit(problem.X, problem.y)


def expected_groups(problem):
    return np.maximum(problem.truth - problem.y.max() - 1, KNOWN)


@pytest.fixture(scope="module")
def three():
    problem = clusters()
    return problem, fitted(problem)


def test_groups_are_numbered_by_size_and_known_classes_keep_their_names():
    problem = clusters(seed=1)
    names = np.array(["cat", "dog", "eel", "?"])[problem.y]
    finder = NewClassFinder(random_state=0, unlabelled="?", augmented_label="new")
    finder.fit(problem.X, names)
    assert finder.n_new_ == 3
    assert finder.predict(problem.centres).tolist() == ["cat", "dog", "eel", "new", "new", "new"]
    assert finder.predict_group(problem.centres).tolist() == [-1, -1, -1, 0, 1, 2]
    assert np.mean(finder.labels_ == expected_groups(problem)) > 0.98


def test_all_answers_agree(three):
    problem, finder = three
    rows = np.vstack([problem.X, np.random.default_rng(0).uniform(-15, 15, (300, 6))])
    groups = finder.predict_group(rows)
    assert np.array_equal(groups != KNOWN, finder.predict(rows) == -1)
    assert np.array_equal(groups != KNOWN, finder.novelty_score(rows) > 0)
    best = finder.decision_function(rows).argmax(axis=1)
    assert np.array_equal(finder.classes_[best], finder.predict(rows))
    hidden = problem.y < 0
    assert np.array_equal(finder.labels_[hidden], finder.predict_group(problem.X[hidden]))
    assert finder.new_share_ == np.mean(finder.labels_[hidden] != KNOWN)


@pytest.mark.parametrize("columns", [2, 10, 60])
@pytest.mark.parametrize("new", [(), (600,), (300, 20), (25, 25, 25)])
def test_the_number_is_found_whatever_the_sizes(new, columns):
    assert fitted(clusters(new, columns=columns, seed=columns)).n_new_ == len(new)


def test_one_known_class_is_enough():
    assert fitted(clusters((80, 40), known=1)).n_new_ == 2


@pytest.mark.parametrize("wanted", [0, 1, 2, 3, 5])
def test_a_given_number_is_kept(wanted):
    problem = clusters()
    finder = fitted(problem, n_new=wanted)
    assert finder.n_new_ == len(finder.groups_) == wanted
    assert np.mean((finder.labels_ == KNOWN) == (problem.truth < 3)) > 0.95


@pytest.mark.parametrize("wanted", [-1, 2.5, "three", 10_000])
def test_an_impossible_number_is_refused(wanted):
    with pytest.raises(ValueError, match="n_new"):
        fitted(clusters(), n_new=wanted)


@pytest.mark.parametrize("new", [(), (70,)])
def test_scattered_rows_form_no_group(new):
    problem = clusters(new)
    strays = np.random.default_rng(0).uniform(-25, 25, (40, 6))
    finder = NewClassFinder(random_state=0).fit(
        np.vstack([problem.X, strays]), np.r_[problem.y, [-1] * 40]
    )
    assert finder.n_new_ == len(new)
    assert np.sum(finder.scattered_ >= len(problem.y)) >= 36
    assert np.sum(finder.scattered_ < len(problem.y)) <= 4


def test_a_far_row_joins_no_group(three):
    problem, finder = three
    assert finder.predict_group(problem.centres * 50).tolist() == [SCATTERED] * 6
    assert finder.predict_group(np.full((1, 6), 1e200)).tolist() == [SCATTERED]


def test_moved_classes_are_no_groups():
    problem = clusters((80,), each=100)
    finder = fitted(problem._replace(X=problem.X + np.outer(problem.y < 0, [0, 0, 0, 0, 2, 2])))
    assert finder.drift_detected_
    assert finder.n_new_ == 1
    assert np.mean(finder.labels_ == expected_groups(problem)) > 0.97


@pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")
def test_a_column_that_dates_the_rows_is_named_and_ignored():
    problem = clusters((80,), each=100)
    table = pd.DataFrame(problem.X).add_prefix("sensor ").assign(week=1.0 + (problem.y < 0))
    finder = fitted(problem._replace(X=table))
    assert finder.drift_.separating == ["week"]
    assert np.mean(finder.labels_ == expected_groups(problem)) > 0.97
    assert "week" not in [column.name for column in finder.groups_[0].columns]


def test_large_classes_of_embeddings_sharpen_the_space():
    problem = clusters((500, 400), each=250, columns=48)
    finder = fitted(problem._replace(X=normalize(problem.X)))
    assert np.mean(finder.labels_ == expected_groups(problem)) > 0.99
    assert finder.n_new_ == 2


def test_the_rivals_find_plain_groups():
    problem = clusters((90, 50))
    for rival in (HDBSCANGroups(random_state=0), KMeansGroups(2, random_state=0)):
        groups = rival.fit(problem.X, problem.y).predict_group(problem.centres)
        assert groups.tolist() == [-1, -1, -1, 0, 1]


def test_a_class_that_has_grown_is_no_group():
    problem = clusters((240,))
    problem.X[problem.truth == 3] += problem.centres[0] - problem.centres[3]
    assert fitted(problem).n_new_ == 0


def test_a_given_share_is_followed():
    finder = fitted(clusters((60, 60)), theta=0.6)
    assert finder.n_new_ == 2
    assert finder.new_share_ == pytest.approx(0.4, abs=0.02)


def test_the_units_of_a_column_do_not_matter():
    problem = clusters()
    finder = fitted(problem._replace(X=problem.X * [1e6, 1, 1e-4, 1, 50, 1] + 1e5))
    assert np.mean(finder.labels_ == expected_groups(problem)) > 0.97


def test_sparse_word_counts():
    rng, problem = np.random.default_rng(0), clusters((70, 40))
    words = np.hstack(
        [
            20 * problem.truth[:, None] + rng.integers(20, size=(len(problem.y), 8)),
            rng.integers(100, 3000, size=(len(problem.y), 4)),
        ]
    )
    X = sparse.csr_matrix((np.ones(words.size), words.ravel(), np.arange(0, words.size + 1, 12)))
    X.sum_duplicates()
    finder = fitted(problem._replace(X=normalize(X)))
    assert finder.n_new_ == 2
    assert np.mean(finder.labels_ == expected_groups(problem)) > 0.95


def test_rows_that_repeat():
    problem = clusters((90, 50))
    finder = fitted(problem._replace(X=problem.centres[problem.truth]))
    assert np.array_equal(finder.labels_, expected_groups(problem))


@pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")
def test_a_handful_of_rows():
    finder = NewClassFinder().fit([[0.0], [1.0], [0.1], [5.0]], [0, 1, -1, -1])
    assert finder.n_new_ == 0
    assert sorted(finder.suggest(10)) == [2, 3]


def test_handwritten_digits():
    X, y = bundled("pendigits/pendigits.tra")
    rows = np.random.default_rng(0).permutation(len(y))[:1600]
    X, y = X[rows], y[rows]
    labels = np.where((np.arange(1600) < 800) & ~np.isin(y, [2, 4, 6]), y, -1)
    finder = NewClassFinder(random_state=0).fit(X, labels)
    groups = finder.predict_group(X)
    assert matched_accuracy(y, np.where(groups == KNOWN, finder.predict(X), 20 + groups)) > 0.93
    assert finder.n_new_ == 3


def test_few_labels_keep_the_groups_of_many_new_classes(mirror):
    letters = pd.read_csv(mirror / "letter" / "letter-recognition.data", header=None)
    rows = letters.groupby(0).head(112)
    truth = pd.factorize(rows[0], sort=True)[0]
    labels = np.where((truth < 8) & (rows.groupby(0).cumcount() < 12), truth, -1)
    X = rows.drop(columns=0).to_numpy(float)
    kept, strict = (
        NewClassFinder(random_state=0, without=off).fit(X, labels) for off in ((), ("lenience",))
    )
    assert strict.n_new_ < 14 <= kept.n_new_ <= 22  # of 18
    assert len(kept.scattered_) < len(strict.scattered_) / 2


def test_the_model_file_keeps_everything(three, tmp_path):
    problem, finder = three
    eulac.save(finder, tmp_path / "finder.model")
    loaded = eulac.load(tmp_path / "finder.model")
    rows = problem.X * 1.3
    assert np.array_equal(loaded.predict_group(rows), finder.predict_group(rows))
    assert np.array_equal(loaded.novelty_score(rows), finder.novelty_score(rows))
    assert loaded.groups_ == finder.groups_
    assert np.array_equal(loaded.suggest(30), finder.suggest(30))


def test_descriptions_are_true(three):
    problem, finder = three
    for number, group in enumerate(finder.groups_):
        rows = problem.X[finder.labels_ == number]
        assert (group.number, group.size) == (number, len(rows))
        assert group.share == len(rows) / np.sum(problem.y < 0)
        assert set(problem.truth[list(group.typical)]) == {3 + number}
        assert group.spread == pytest.approx(1, abs=0.25)
        first = group.columns[0]
        assert first.name == f"x{3 + number}"
        assert first.value == pytest.approx(rows[:, 3 + number].mean())
        assert first.known == pytest.approx(problem.X[problem.y >= 0, 3 + number].mean())
        near = problem.X[problem.y == group.nearest_class, 3 + number]
        assert first.nearest == pytest.approx(near.mean())


def test_the_nearest_class_and_a_tight_group():
    problem = clusters((80,))
    new = problem.truth == 3
    problem.X[new] = (problem.X[new] - problem.centres[3]) / 3 + 2 * problem.centres[1]
    (group,) = fitted(problem).groups_
    assert group.nearest_class == 1
    assert group.spread == pytest.approx(1 / 3, abs=0.08)


def test_words_and_categories(three):
    problem, finder = three
    topics = np.array(["card", "loan", "rate", "refund", "pin", "fraud"])[problem.truth]
    texts = [f"please help with my {topic}" for topic in topics]
    assert [group.words for group in finder.describe(texts=texts)] == [
        ("refund",),
        ("pin",),
        ("fraud",),
    ]
    table = pd.DataFrame({"topic": topics, "gaps": np.where(problem.truth % 2, np.nan, 1)})
    first = finder.describe(table)[0].columns[0]
    assert (first.name, first.value, first.known) == ("topic = refund", 1, 0)
    with pytest.raises(ValueError, match="in the order of the fit"):
        finder.describe(texts=texts[1:])


def test_suggestions_probe_a_crowd_that_passes_for_known():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(700, 5))
    Z[600:640] = Z[600:640] / 4 + [3, 0, 0, 0, 0]
    Z[640:] += 20
    hidden, groups = np.arange(300, 700), np.repeat([KNOWN, 0], [340, 60])
    order = labelling_order(Z, hidden, groups, np.zeros(400), rng)
    assert order[0] >= 640 and np.isin(order[:8], np.arange(600, 640)).any()


def test_suggestions_start_with_a_row_of_each_group(three):
    problem, finder = three
    assert problem.truth[finder.suggest(3)].tolist() == [3, 4, 5]
    assert np.bincount(problem.truth[finder.suggest(20)])[3:].min() >= 4
    assert np.array_equal(np.sort(finder.suggest(10**6)), np.flatnonzero(problem.y < 0))
    with pytest.raises(ValueError, match="whole number"):
        finder.suggest(-1)
