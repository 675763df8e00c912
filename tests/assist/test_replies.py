"""From what a model wrote to a label and its probabilities."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.assist.llm.replies import Reader, Token
from tests.assist.fake import token


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        *[(each, 0) for each in ("yes", " Yes.\n", "**YES**", '"yes"', "Answer: yes", "**Label:** `yes`")],
        ("<think>No? Or yes?</think>\n\nno", 1),
        ("C++", 2),
        ("**U.S.**", 3),
        ("Can’t tell", 4),
        *[(each, None) for each in ("", "No idea", "yes or no", "not yes", "yes\nno", "C", "<think>yes")],
    ],
)
def test_only_a_whole_reply_is_a_label(reply, expected):
    assert Reader(["yes", "no", "C++", "U.S.", "can't tell"]).choice(reply) == expected


def chances(choices, reply, *tokens):
    return Reader(choices).chances(reply, [Token.model_validate(each) for each in tokens])


@pytest.mark.parametrize(
    ("choices", "reply", "tokens", "expected"),
    [
        pytest.param(
            ["yes", "no"],
            "Yes.",
            [token("Yes", 0.5, {" yes": 0.2, "No": 0.2, "The": 0.1}), token(".", 0.1, {",": 0.9})],
            [0.7, 0.2],
            id="spellings add up, and the full stop does not count",
        ),
        pytest.param(
            ["very good", "very bad", "fine"],
            "very good",
            [token("very", 0.8, {"fine": 0.2}), token(" good", 0.75, {" bad": 0.25})],
            [0.6, 0.2, 0.2],
            id="a shared first token",
        ),
        pytest.param(
            ["1", "10", "2"],
            "10",
            [token("1", 0.9, {"2": 0.1}), token("0", 0.6, {"<|im_end|>": 0.4})],
            [0.36, 0.54, 0.1],
            id="one label begins another",
        ),
        pytest.param(
            ["yes", "no", "not sure"],
            "yes",
            [token("yes", 0.6, {"no": 0.3, "not": 0.1})],
            [0.6, 0.3, 0.1],
            id="no is not the start of not",
        ),
        pytest.param(
            ["yes", "no"],
            "no",
            [token("no", 0.99, {"yes": 0.01}), token("<|final|>", 1), token("no", 0.6, {"yes": 0.4})],
            [0.4, 0.6],
            id="reasoning comes first",
        ),
        pytest.param(
            ["yes", "no"],
            "**no**",
            [token("**", 1), token("no", 0.7, {"yes": 0.3}), token("**", 1)],
            [0.3, 0.7],
            id="bold",
        ),
        pytest.param(
            ["猫", "鳥"],
            "猫",
            [token("猫".encode()[:2], 0.8, {"鳥".encode()[:2]: 0.2}), token("猫".encode()[2:], 1)],
            [0.8, 0.2],
            id="tokens that are part of a character",
        ),
        pytest.param(["a", "b", "c"], "a", [token("a", 0.8)], [0.8, 0.1, 0.1], id="no alternatives"),
        pytest.param(
            ["a", "b"], "a", [token("a", 0.8, {"x": 0.01})], [0.8, 0.01], id="less likely than any listed"
        ),
        pytest.param(["*", "**"], "**", [token("**", 0.6, {"*\n": 0.4})], [0.4, 0.6], id="stars"),
    ],
)
def test_chances(choices, reply, tokens, expected):
    assert chances(choices, reply, *tokens) == pytest.approx(expected)


def test_tokens_that_do_not_spell_the_reply_give_no_chances():
    assert chances(["yes", "no"], "yes", token("no", 0.9)) is None


@given(st.lists(st.sampled_from(["a", "b", " b", "ab", "**", ".", "", "\n", "é", b"\xc3"]), max_size=6))
def test_chances_never_add_up_to_more_than_one(alternatives):
    others = dict.fromkeys(set(alternatives) - {"a", " b"}, 0.05)
    found = chances(["a", "a b", "ab", "é"], "a b", token("a", 0.5, others), token(" b", 0.5, others))
    assert min(found) >= 0
    assert 0.25 <= sum(found) <= 1 + 1e-9
