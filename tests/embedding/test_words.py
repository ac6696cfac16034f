"""TF-IDF and the groups' words, in scripts other than the Latin one."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import label_ranking_average_precision_score

from eulac._features import Encoder
from eulac._features.text_choice import mean_average_precision
from eulac._features.text_embedder import unread_share
from eulac._features.tfidf import learn_words
from eulac._tables.notes import DoubtWarning
from eulac.discovery._description import telling_words

# Two texts on one matter, and one on another.
TEXTS = {
    "Chinese": ["明天天气怎么样", "北京的天气好吗", "取消我所有闹钟"],
    "Japanese": ["パスワードを忘れた", "新しいパスワードがほしい", "荷物はどこ"],
    "Thai": ["ลืมรหัสผ่านแล้ว", "ขอรหัสผ่านใหม่", "พัสดุไม่ถึง"],
    "Hindi": ["काम", "मेरा काम", "कीमा"],
    "Kazakh": ["оятқышты қой", "оятқыштарды көрсет", "ауа райы"],
    "emoji": ["📦🚚", "📦 📬", "🔥🧯"],
}


@pytest.mark.parametrize("script", TEXTS)
def test_texts_that_share_a_word_are_near(script):
    rows = learn_words(TEXTS[script], "text").encode(TEXTS[script]).toarray()
    assert rows[0] @ rows[1] > 0.1 + rows[0] @ rows[2]


def test_spaced_words_are_counted_as_scikit_learn_counts_them():
    texts = ["the card was lost", "lost lost cards", "Where is the money"]
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    ours = learn_words(texts, "text").encode(texts)
    assert ours.toarray() == pytest.approx(theirs.fit_transform(texts).toarray())


def test_a_batch_in_another_script_is_a_doubt():
    encoder = Encoder(text=["t"], embedder="tfidf").fit(pd.DataFrame({"t": TEXTS["Kazakh"]}))
    with pytest.warns(DoubtWarning, match="100% of the texts have no word"):
        encoder.transform(pd.DataFrame({"t": TEXTS["Thai"]}))


@pytest.mark.parametrize(
    ("script", "word"),
    [
        ("Chinese", "天气"),
        ("Japanese", "パスワード"),
        ("Thai", "รหัสผ่าน"),
        ("Hindi", "काम"),
        ("emoji", "📦"),
    ],
)
def test_a_group_is_told_by_its_word(script, word):
    texts = [*TEXTS[script][:2], *[TEXTS[script][2]] * 8]
    assert list(telling_words(texts, np.repeat([0, -1], [2, 8]), 1)) == [(word,)]


def test_a_word_spelt_out_is_unread_and_letters_that_stand_alone_are_not():
    assert unread_share("пароль ok", [*pairwise(range(7)), (7, 9)], [False] * 7) == 6 / 8
    assert unread_share("a b c d", [(at, at + 1) for at in range(0, 7, 2)], [False] * 4) == 0


def test_mean_average_precision_is_that_of_ranking_the_other_rows():
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=40)
    X, others = rng.normal(size=(40, 4)) + np.eye(4)[labels], ~np.eye(40, dtype=bool)
    same, near = ((m[others].reshape(40, 39)) for m in (labels == labels[:, None], X @ X.T))
    expected = label_ranking_average_precision_score(same, near)
    assert mean_average_precision(X, labels) == pytest.approx(expected)
