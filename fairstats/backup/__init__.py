"""The backup: all that another expert needs to recompute a report without fairstats."""
