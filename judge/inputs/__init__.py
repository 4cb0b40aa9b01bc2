"""One description of a problem's input, and the validator, generator, shrinker and pictures that it gives.

A description is a list of items. Each kind of item is one class in items/, which is handed a Reader
(reader.py), a Generator (generate/) or an Editor (shrink/) to do its work with. Those know no kind of item.
Exported validators hold language/, items/ and reader.py, which keep to Python 3.9's standard library.
"""
