"""Measuring speed, for `judge time`, `grade --since` and the cause of a timeout.

Times from two machines, or two hours, cannot be compared, so nothing here is stored. `turns` runs programs
in turn on a problem's cases, and `ratios` says what their times show. `ladder` runs one program on ever
larger inputs, and `curves` says how its time grows. `ratios` and `curves` run nothing.
"""
