import pickle
from datetime import timedelta
from pathlib import Path

import mope
import pytest
import zxcvbn

CORE = Path(__file__).parents[3] / "crates/mope/model/builtin.mope"
WORDS = ["zorblaxqueth", "vrunkelmip", "quoznathrel", "plimwuxtor"]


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
        ({"min_length": -1}, ValueError),
        ({"min_length": 1025}, ValueError),
        ({"min_score": 5}, ValueError),
        ({"min_score": -1}, ValueError),
    ],
)
def test_bad_arguments_are_refused_without_being_quoted(arguments, error):
    with pytest.raises(error) as caught:
        mope.estimate(**{"password": "hunter2", **arguments})
    assert "hunter2" not in str(caught.value)


def test_a_least_length_refuses_what_is_shorter():
    assert mope.estimate("😀é3kq", min_length=5)["verdict"]["accepted"]
    [refusal] = mope.estimate("😀é3kq", min_length=6)["verdict"]["refusals"]
    assert refusal["code"] == "minLength"


def test_packs_are_chosen_by_name():
    ids = [mope.Meter(packs=packs).id for packs in (["all"], ["core"], ["de"], ["de", "fr"])]
    assert ids[0] == mope.model_id and len(set(ids)) == len(ids)
    assert mope.Meter(packs=["fr,de"]).id == ids[3]


@pytest.mark.parametrize("file", [CORE, str(CORE), CORE.read_bytes()], ids=["path", "str", "bytes"])
def test_a_saved_meter_stands_alone_as_a_model_and_adds_as_a_pack(file):
    assert mope.Meter(file).id == mope.Meter(packs=["core"]).id
    assert mope.Meter(packs=[file]).id == mope.model_id


def test_a_dictionary_lowers_the_price_and_only_context_words_are_refused():
    def rate(**options):
        return mope.Meter(**options).estimate(" ".join(WORDS), policy="nist")

    def codes(**options):
        return [refusal["code"] for refusal in rate(**options)["verdict"]["refusals"]]

    assert rate(dictionary=WORDS)["guesses_log10"] < rate()["guesses_log10"]
    assert "userInputs" not in codes(dictionary=WORDS)
    assert "userInputs" in codes(words=WORDS)


@pytest.mark.parametrize("options", [{"model": CORE}, {"packs": ["de", CORE]}])
def test_a_meter_survives_pickling(options):
    meter = mope.Meter(words=iter(WORDS[:2]), dictionary=iter(WORDS[2:]), **options)
    copy = pickle.loads(pickle.dumps(meter))
    for word in WORDS:
        assert copy.estimate(word) == meter.estimate(word)
        assert copy.estimate(word)["score"] < mope.estimate(word)["score"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"model": b"not a model"}, ValueError),
        ({"packs": [b"not a pack"]}, ValueError),
        ({"packs": ["klingon"]}, ValueError),
        ({"packs": ["missing.mope"]}, FileNotFoundError),
        ({"packs": "core"}, TypeError),
        ({"packs": [0]}, TypeError),
        ({"dictionary": "word"}, TypeError),
    ],
)
def test_a_meter_refuses_options_that_it_cannot_honour(options, error):
    with pytest.raises(error):
        mope.Meter(**options)
