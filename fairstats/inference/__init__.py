"""Tests, intervals and models: numbers in, numbers out.

Much that SciPy and statsmodels offer is written again here, because their versions lose a very small p, fail at a zero
count, need a row for each person, or are too slow to call for every comparison. `Table2x2` turns zero counts into 0.5,
which can reverse a result. Neither has Firth's method, the exact stratified test or Zelen's.
"""
