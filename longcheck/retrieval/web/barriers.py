"""Pages that stand in front of the one asked for, and come with status 200: bot checks, consent forms, paywalls."""

import re

from longcheck.errors import CheckError
from longcheck.records import ParsedPage

# A longer page has content, whatever notices stand around it.
_MOST_BYTES = 1500
_WORDS = {
    "a check for bots": (
        r"^just a moment\W*$|^attention required! \| cloudflare|^access denied\W*$|^client challenge$"
        r"|checking (?:your browser|if the site connection is secure)|enable javascript and cookies to continue"
        r"|(?:verif\w+|confirm|prove|making sure) (?:that )?you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)"
        r"|^are you a (?:ro)?bot\?|unusual (?:traffic|activity) from your|pardon our interruption"
        r"|press (?:&|and) hold to confirm"
        r"|请(?:完成|进行)(?:安全|人机|下方)?验证|^(?:百度)?安全验证$|^环境异常"
    ),
    "a consent form": (
        r"^before you continue to |^we value your privacy|we and our (?:\d+ )?partners (?:use|store)"
        r"|\bwe use cookies.*\b(?:accept|reject) all\b"
        r"|(?:accept|agree to) (?:our |all |the use of )?cookies to continue"
    ),
    "a paywall": (
        r"(?:subscribe|sign in|log in|register|create a free account)(?: now| today)? to (?:continue|keep) reading"
        r"|(?:subscribe|sign in|log in) to (?:read|unlock) (?:the full|the rest of|this) (?:article|story)"
        r"|this (?:article|story|content) is (?:only )?(?:available (?:only )?to|reserved for|for) subscribers"
        r"|you(?: have|['’]ve) (?:reached|read) (?:all (?:of )?)?your (?:\w+ ){0,3}(?:articles|article limit)"
        r"|(?:登录|订阅|付费)后(?:可|即可|继续)?(?:阅读|查看)全文"
    ),
}
_PATTERNS = {kind: re.compile(words, re.IGNORECASE | re.MULTILINE | re.DOTALL) for kind, words in _WORDS.items()}
# What Cloudflare, DataDome, HUMAN, Amazon and Anubis put into a challenge, in whatever language it speaks.
_CHALLENGE_MARKUP = re.compile(rb"_cf_chl_opt|\.captcha-delivery\.com|px-captcha|gokuProps|anubis_challenge")


def barrier_in(page: ParsedPage | None, markup: bytes = b"") -> CheckError | None:
    """`page` is None if it holds no text."""
    text = "\n".join([page.title, *(each.text for each in page.paragraphs)]) if page else ""
    if len(text.encode(errors="replace")) > _MOST_BYTES:
        return None
    kinds = ["a check for bots"] if _CHALLENGE_MARKUP.search(markup) else []
    kinds += [kind for kind, pattern in _PATTERNS.items() if pattern.search(text)]
    return CheckError("barrier", f"its site showed {kinds[0]} in its place") if kinds else None
