"""Each kind of report by name, and the spec that its settings make.

To add a kind, write a subclass of `Kind` and its templates, list it here, and add its name to the `report` setting.
"""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from fairstats.errors import InputError
from fairstats.kinds.layoff.kind import Layoff
from fairstats.kinds.ll144.kind import LocalLaw144
from fairstats.kinds.pay_gap.kind import BritishPayGap, EuropeanPayGap
from fairstats.kinds.standard import Kind
from fairstats.messages import Message
from fairstats.spec import Spec, checks, parse_settings
from fairstats.spec.parsing import with_attributes_named

KINDS: dict[str, Kind] = {
    "standard": Kind(),
    "ll144": LocalLaw144(),
    "layoff": Layoff(),
    "uk-pay-gap": BritishPayGap(),
    "eu-pay-gap": EuropeanPayGap(),
}


def kind_of(spec: Spec) -> Kind:
    return KINDS[spec.report]


def make_spec(settings: Mapping[str, Any]) -> Spec:
    """Validate settings, alone and together, and fill in what they imply."""
    spec = parse_settings(settings)
    defaults = {name: value for name, value in kind_of(spec).defaults.items() if not settings.get(name)}
    spec = with_attributes_named(spec.model_copy(update=defaults | kind_of(spec).implied(spec)))
    for problem in chain(checks.problems(spec), kind_of(spec).problems(spec), _of_other_kinds(spec)):
        raise problem
    return spec


def with_settings(spec: Spec, settings: Mapping[str, Any]) -> Spec:
    """The spec with these in place of its own."""
    return make_spec(spec.model_dump(exclude_defaults=True) | dict(settings))


def _of_other_kinds(spec: Spec) -> Iterator[InputError]:
    for setting in spec.given():
        owners = [name for name, kind in KINDS.items() if any(setting in each.model_fields for each in kind.sections)]
        if owners and spec.report not in owners:
            yield InputError.of("setting_of_other_report", setting=setting, name=_either(owners))


def _either(reports: list[str]) -> Message:
    *others, last = (Message.of("report_named", report=report) for report in reports)
    return Message.of("one_or_other", one=others[0], other=last) if others else last
