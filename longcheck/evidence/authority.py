"""How far a source is trusted before a word of it is read."""

from collections.abc import Mapping

from longcheck.errors import InputError
from longcheck.records import Passage
from longcheck.text.urls import host_of

OWN = 1.0
REFERENCE_WORK = 0.8
UNKNOWN = 0.5
_TIERS = {
    0.9: (
        "gov mil edu int gov.uk ac.uk nhs.uk gov.au edu.au gc.ca canada.ca go.jp ac.jp gov.in ac.in gouv.fr europa.eu "
        "gov.cn edu.cn ac.cn cas.cn gov.hk edu.hk gov.tw edu.tw un.org worldbank.org oecd.org imf.org nature.com "
        "science.org thelancet.com nejm.org bmj.com cochrane.org"
    ),
    REFERENCE_WORK: (
        "wikipedia.org britannica.com reuters.com apnews.com bbc.com bbc.co.uk nytimes.com theguardian.com npr.org "
        "xinhuanet.com news.cn people.com.cn caixin.com sciencedirect.com springer.com ieee.org acm.org "
        "mayoclinic.org snopes.com politifact.com factcheck.org fullfact.org"
    ),
    0.3: (
        "reddit.com quora.com answers.com medium.com substack.com blogspot.com wordpress.com weebly.com tumblr.com "
        "fandom.com facebook.com instagram.com x.com twitter.com tiktok.com youtube.com pinterest.com zhihu.com "
        "weibo.com tieba.baidu.com zhidao.baidu.com"
    ),
    0.0: "theonion.com babylonbee.com",
}
_TABLE = {domain: trust for trust, domains in _TIERS.items() for domain in domains.split()}


class Authority:
    def __init__(self, extra: Mapping[str, float]) -> None:
        self._table = _TABLE | {domain.lower().strip("*. "): trust for domain, trust in extra.items()}
        if wrong := [domain for domain in extra if "/" in domain]:
            raise InputError(f"setting authority: give a domain such as example.org, not {wrong[0]}")

    def of(self, passage: Passage) -> float:
        """The entry for the longest matching end of the host name decides."""
        if passage.own:
            return OWN
        labels = host_of(passage.url).rstrip(".").split(".")
        domains = (".".join(labels[start:]) for start in range(len(labels)))
        unlisted = REFERENCE_WORK if passage.archived else UNKNOWN
        return next((self._table[domain] for domain in domains if domain in self._table), unlisted)
