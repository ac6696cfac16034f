from hypothesis import given, settings
from hypothesis import strategies as st

from eulac._audit.keys import Design, Key

KEY = Key(Design(2, 77, 5, 1500, (70, 266, 1064), (11, 23, 66)), 1, 1499, 123456)
numbers = st.integers(0, 2**40)


@settings(max_examples=30, derandomize=True)
@given(st.lists(numbers, min_size=7, max_size=7), st.lists(numbers, min_size=1, max_size=3))
def test_a_key_is_read_back_in_any_letter_case(own, sizes):
    key = Key(Design(*own[:4], tuple(sizes), tuple(sizes[::-1])), *own[4:])
    assert Key.read(str(key)) == Key.read(f" {str(key).upper()} ") == key


def test_a_stored_key_keeps_its_meaning():
    assert Key.read("a1-cqvfajqqo3fxipa7ru4rqidgfjn3rj5sbqb5c") == KEY


def test_a_changed_key_is_none():
    text = str(KEY)
    changed = [text[:at] + ("b" if text[at] == "c" else "c") + text[at + 1 :] for at in range(40)]
    assert not any(map(Key.read, [*changed, text[:-3], "", "a1-", "a1-é", "12"]))


def test_the_stratum_does_not_show():
    for at in range(3, 36):
        letters = [
            {str(KEY._replace(stratum=s, position=p))[at] for p in range(60)} for s in (0, 1)
        ]
        assert len(letters[0] & letters[1]) > 10
