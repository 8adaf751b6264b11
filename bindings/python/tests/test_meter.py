import pickle
from datetime import timedelta
from pathlib import Path

import mope
import pytest
import zxcvbn


def test_estimates_agree(vectors):
    for vector in vectors:
        assert mope.estimate(**vector["request"]) == vector["estimate"], vector["request"]


def test_compatible_results_agree(vectors):
    for vector in vectors:
        password = vector["request"]["password"]
        result = mope.zxcvbn(password, vector["request"].get("user_inputs"))
        assert isinstance(result.pop("calc_time"), timedelta)
        assert result == vector["zxcvbn_python"], vector["request"]
        assert all(password[m["i"] : m["j"] + 1] == m["token"] for m in result["sequence"])


def test_the_compatible_result_has_zxcvbns_keys():
    ours, theirs = mope.zxcvbn("password", user_inputs=[1, None]), zxcvbn.zxcvbn("password")
    assert ours.keys() == theirs.keys()
    for key in ("crack_times_seconds", "crack_times_display", "feedback"):
        assert ours[key].keys() == theirs[key].keys()
    assert ours["sequence"][0].keys() == theirs["sequence"][0].keys()
    with pytest.raises(ValueError):
        mope.zxcvbn("x" * 73, max_length=72)


def test_a_lone_surrogate_is_a_replacement_character():
    def rate(text):
        return mope.estimate(text, [text], previous=text + "1", explain=True)

    assert rate("a\ud800b\udfff") == rate("a\ufffdb\ufffd")
    assert mope.zxcvbn("\ud800")["password"] == "\ud800"
    assert mope.estimate_batch(["\ud800"]) == mope.estimate_batch(["\ufffd"])


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"password": b"hunter2"}, TypeError),
        ({"password": None}, TypeError),
        ({"user_inputs": "hunter2"}, TypeError),
        ({"user_inputs": ["hunter2"] * 101}, ValueError),
        ({"policy": "hunter2"}, ValueError),
        ({"min_score": 5}, ValueError),
        ({"min_score": -1}, ValueError),
    ],
)
def test_bad_arguments_are_refused_without_being_quoted(arguments, error):
    with pytest.raises(error) as caught:
        mope.estimate(**{"password": "hunter2", **arguments})
    assert "hunter2" not in str(caught.value)


def test_a_meter_takes_a_model_and_words_and_survives_pickling():
    model = Path(__file__).parents[3] / "crates/mope/model/builtin.mope"
    meter = pickle.loads(pickle.dumps(mope.Meter(model, words=iter(["Zorblaxqueth"]))))
    assert meter.id == mope.model_id
    assert meter.estimate("zorblaxqueth")["score"] == 0 < mope.estimate("zorblaxqueth")["score"]
    with pytest.raises(ValueError):
        mope.Meter(b"not a model")
