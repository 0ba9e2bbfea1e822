"""Drivers where counts are hidden. Parts rest on finer counts than the tables show, and may name a person."""

from fairstats.publishing.fields import published
from fairstats.records import Undefined
from fairstats.results.audit import Results


def with_published_drivers(results: Results) -> Results:
    """Each keeps only whether its gap is concentrated."""
    if not results.hiding:
        return results
    figures = dict.fromkeys(("shortfall", "mix", "p_differs"), Undefined.because("figures_hidden"))
    drivers = results.drivers and tuple(published(each, parts=(), **figures) for each in results.drivers)
    return results.model_copy(update={"drivers": drivers, "possible_drivers": None})
