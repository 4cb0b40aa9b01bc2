"""How far a command has got. The jobs write it, and a live display reads it."""


class Progress:
    def __init__(self) -> None:
        self.stage = ""
        self.done = self.total = 0

    def begin(self, stage: str, total: int = 0) -> None:
        self.stage, self.done, self.total = stage, 0, total

    def advance(self) -> None:
        self.done += 1
