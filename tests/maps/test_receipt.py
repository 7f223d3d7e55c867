import hashlib

import pytest

from sphinx_evidence.maps.receipt import canonical, excerpt_digest
from sphinx_evidence.maps.validate import validate_map
from tests.maps.samples import changed


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([1.0, -0.0, 100.0, 0.1, -1.5, True, None], "[1,0,100,0.1,-1.5,true,null]"),
        ([1e20, 1e21, 1.5e22], "[100000000000000000000,1e+21,1.5e+22]"),
        ([1e-6, 1e-7, 1.25e-5, 5e-324], "[0.000001,1e-7,0.0000125,5e-324]"),
        ([2**53 + 1, 10**400, float("-inf")], "[9007199254740992,null,null]"),
        ({"b": 0, "10": 0, "9": 0, "09": 0, "!": 0}, '{"9":0,"10":0,"!":0,"09":0,"b":0}'),
        ({"!": 0, "4294967295": 0, "4294967294": 0}, '{"4294967294":0,"!":0,"4294967295":0}'),
        ({"\uff5e": 0, "😀": 0}, '{"😀":0,"\uff5e":0}'),
        ("\x00\b\x7f\u2028/", '"\\u0000\\b\x7f\u2028/"'),
    ],
)
def test_values_are_written_as_javascript_writes_them(value, text):
    assert canonical(value) == text


def test_receipt_of_awkward_values_is_doubts():
    extra = {"b": [1.0, -0.0, 1e21, 1e-7, 2**53 + 1], "10": "\ud800", "9": None, "\uff5e": 1, "😀": 2}
    expected = "315089daca5f798f2822370bccf6fa2e333b9518f2784a977663d183e6c6ad8d"
    assert validate_map(changed("extra", extra)).receipt == expected


def test_lone_surrogate_in_an_excerpt_is_hashed_as_the_replacement_character():
    assert excerpt_digest("a\ud800") == hashlib.sha256("a\ufffd".encode()).hexdigest()
