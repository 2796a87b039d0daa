"""Wikimedia's rule for automated clients: name a contact in the User-Agent. No other site is told it."""

import os
import re
from collections.abc import Iterable

from longcheck.retrieval.web.addresses import Sites

NO_CONTACT = "Wikimedia, which was given no contact,"
_PROJECTS = (
    "wikipedia wikimedia wikidata wiktionary wikibooks wikinews wikiquote wikisource wikiversity wikivoyage "
    "wikifunctions wikimediafoundation mediawiki"
)
SITES = Sites([f"{name}.org" for name in _PROJECTS.split()] + ["w.wiki"])


def contact() -> str:
    return re.sub(r"[^ -~]", "", os.environ.get("LONGCHECK_CONTACT", "")).strip()


def advice(faults: Iterable[str]) -> str:
    """Empty, unless one of these messages tells of a refusal that a contact could have spared."""
    if any(NO_CONTACT in fault for fault in faults):
        return "Wikimedia asks automated clients for a contact: set LONGCHECK_CONTACT to your email address or website"
    return ""
