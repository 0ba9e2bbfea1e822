"""The limits past which an input is refused, because it is far likelier to be a mistake than an audit."""

MOST_GROUPS = 200
"""Groups in one analysis; also the classes of a decision."""
MOST_ANALYSES = 5_000
"""Analyses in one report."""
MOST_PEOPLE = 10**10
"""People in all. Any sum of counts is then exact in a float, as well as in a 64-bit integer."""
LARGEST_NUMBER = 1e60
"""The size of a score or a control. The statistics take its fourth power, which must fit in a float."""
LONGEST_CELL = 32_767
"""Characters in a cell of a column that is used, or is a join's key; also the most that an Excel cell holds."""
LONGEST_RECORD = 2_000_000
"""Bytes in one record of a text file, with the columns that are not used."""
LARGEST_WORKBOOK = 1_000_000_000
"""Bytes in a workbook once unpacked."""
MOST_SHEET_CELLS = 50_000_000
"""Cells in the rectangle that holds a sheet's values, the empty ones included."""
MOST_SPARSE_CELLS = 5_000_000
"""The same, where the share of them that is filled is under `SPARSEST_SHEET`. An xls sheet is too small to matter."""
SPARSEST_SHEET = 0.05
OLDEST_AGE = 120
"""Years, in a layoff's column of ages or worked out from a birth date. Among other ages, more is queried as a code."""
