from judge.report.screen import progress_lines
from judge.report.text import paragraph

__all__ = ["paragraph", "progress_lines"]
