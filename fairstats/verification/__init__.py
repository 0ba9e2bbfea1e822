"""Opens a stored report, runs it again and compares. Nothing in a report is trusted.

`run.py` takes the steps in order:

1. `opening.py` reads the file, and gives a `Stored`.
2. `data.py` reads the data under its settings, and compares the fingerprints.
3. `rerun.py` runs the audit again, and `figures.py` compares the results. Without data, `own_counts.py` stands in.
4. `text.py` makes the document again, and compares the pages.

`outcome.py` holds what they find, and words it.
"""
