"""The templates' environment. Everything is escaped unless it is Markup."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..text.words import without_surrogates


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return without_surrogates(environment.get_template(template).render(**values)).replace("\0", "\ufffd")
