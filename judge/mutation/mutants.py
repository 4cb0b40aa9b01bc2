"""Every mutant of a program: the program with one small mistake."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.model.hardening import Mutation
from judge.model.limits import KIB
from judge.mutation.braces import Outline
from judge.mutation.edits import Edit, SourceText
from judge.mutation.python import python_edits
from judge.mutation.tokens import token_edits
from judge.toolchain.bundle import Bundle

_LARGEST_FILE = 100 * KIB


class Mutant(NamedTuple):
    original: Bundle
    file: str
    source: SourceText
    edit: Edit

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.edit.start) + 1

    def bundle(self) -> Bundle:
        changed = self.edit.apply(self.source.text).encode("latin-1")
        return self.original._replace(files=self.original.files | {self.file: changed})

    def mutation(self, program: str, is_verbatim: bool = False) -> Mutation:
        text = self.source.text
        start = text.rfind("\n", 0, self.edit.start) + 1
        lines = text[start : self.edit.end] + text[self.edit.end :].partition("\n")[0]
        before, after = _shown(lines, is_verbatim), _shown(self.edit.apply(lines, start), is_verbatim)
        return Mutation(program, self.file, self.line, before, after)


def mutants_of(bundle: Bundle, files: Sequence[str]) -> list[Mutant]:
    language, mutants = bundle.language, []
    for name in files:
        if len(bundle.files[name]) > _LARGEST_FILE:
            continue
        source = SourceText(bundle.files[name], language.endings[0])
        edits = set(token_edits(source))
        if source.is_python:
            edits.update(python_edits(source))
        elif language.name == "c":
            edits.update(Outline(source).edits("0", "1"))
        else:
            edits.update(Outline(source).edits("false", "true"))
        for edit in sorted(edits):
            if edit.replacement != source.text[edit.start : edit.end]:
                mutants.append(Mutant(bundle, name, source, edit))
    return mutants


def _shown(lines: str, is_verbatim: bool) -> str:
    data = lines.encode("latin-1")
    return (data if is_verbatim else b" ".join(data.split())).decode("utf-8-sig", errors="replace")
