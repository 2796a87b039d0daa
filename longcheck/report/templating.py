"""The Jinja environment that every page shares. A page extends `base.html` and names its stylesheets and scripts."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from longcheck.files import shipped_folder
from longcheck.report import wording
from longcheck.report.messages import ENGLISH, Messages
from longcheck.text.controls import without_escapes


def render_page(
    template: str,
    *,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    connects: bool = False,
    say: Messages = ENGLISH,
    **values: Any,
) -> str:
    """One self-contained page. `base.css` and the named files are inlined, and its policy lets nothing else run."""
    style, script = _joined("base.css", *styles), _joined(*scripts)
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if connects else "")
    page = environment(say).get_template(template).render(style=style, script=script, policy=policy, **values)
    return without_escapes(page)


@cache
def environment(say: Messages = ENGLISH) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(shipped_folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters.update(percent=wording.percent, counted=say.counted, said=say)
    jinja.globals.update(say=say, verdict_names={verdict: say(name) for verdict, name in wording.VERDICT_NAMES.items()})
    return jinja


@cache
def _joined(*names: str) -> Markup:
    return Markup("\n".join((shipped_folder("templates") / name).read_text(encoding="utf-8") for name in names))


def _hash(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
