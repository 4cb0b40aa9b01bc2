import pytest
from runs import decode


@pytest.mark.parametrize(("code", "text"), [("1a", "a"), ("2a3b", "aabbb"), ("12z", "z" * 12)])
def test_decode(code, text):
    """Decoding gives the text back."""
    assert decode(code) == text


def test_missing_length():
    """A letter without a length is an error."""
    with pytest.raises(ValueError):
        decode("a")
