import unittest

from runs import encode


class EncodeTest(unittest.TestCase):
    def test_empty(self):
        """An empty text stays empty."""
        self.assertEqual(encode(""), "")

    def test_letter_returns(self):
        """A letter that returns starts a new run."""
        self.assertEqual(encode("aabaa"), "2a1b2a")
