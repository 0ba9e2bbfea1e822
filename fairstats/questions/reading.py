"""Data read for an audit that may ask about them. This imports no statistics, so reading can start without them."""

from typing import Any

from fairstats.ingest.read import read_with_sample
from fairstats.ingest.tally import Tally
from fairstats.progress import Progress
from fairstats.spec import Spec


def questioned_tally(data: Any, spec: Spec, progress: Progress | None = None) -> Tally:
    """It never stops to ask: its `questions` are for the caller to put."""
    read, sources, sample = read_with_sample(data, spec, progress)
    from fairstats.questions.engine import questioned

    return questioned(data, spec, read, sources, sample)
