"""Chinese quantities and dates, each put into the English wording that the parser reads."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from longcheck.records import Span
from longcheck.text.numbers import MONTHS

_FIGURES = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2, "兩": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_UNITS = {
    spelling: unit
    for unit, spellings in {
        "percent": "% ％", "km/h": "公里每小时 公里/小时 千米每小时 千米/小时", "km2": "平方公里 平方千米",
        "m2": "平方米 平方公尺", "km": "公里 千米", "m": "米 公尺", "cm": "厘米 公分", "mm": "毫米", "miles": "英里",
        "feet": "英尺", "hectares": "公顷 公頃", "tonnes": "吨 噸", "kg": "公斤 千克", "grams": "克 公克", "mg": "毫克",
        "litres": "升 公升", "ml": "毫升", "°C": "摄氏度 攝氏度 ℃ °C", "kWh": "千瓦时 千瓦時", "kW": "千瓦",
        "MW": "兆瓦", "years": "年 周年 週年 岁 歲", "months": "个月 個月", "weeks": "周 週 个星期", "days": "天",
        "hours": "小时 小時 个小时 個小時", "minutes": "分钟 分鐘", "seconds": "秒", "dollars": "美元",
        "euros": "欧元 歐元", "yuan": "元人民币 元",
    }.items()
    for spelling in spellings.split()
}  # fmt: skip
_OF_PEOPLE = "人名位"
_MEASURES = (
    _OF_PEOPLE
    + "个個座台臺条條家所次例辆輛艘架只隻种種项項件部本册冊篇层層间間户戶场場届屆枚张張套株棵头頭根道倍亩畝站"
)
_MANNERS = {
    "at least": "至少|不少于|不少於|不低于|不低於",
    "at most": "最多|至多|不超过|不超過|不高于",
    "more than": "超过|超過|逾|多于|高于",
    "less than": "不到|不足|少于|低于",
    "about": "大约|大約|约|約|将近|將近|接近|近",
}
_TRAILING_MANNERS = {"左右": "about", "以上": "at least", "以下": "at most", "以内": "at most", "以內": "at most"}

_FIGURE = f"[{''.join(_FIGURES)}]"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:[.．]\d{1,6})?"
_SPELLED = rf"(?:{_FIGURE}|十)(?:{_FIGURE}|[十百千]|[万萬亿億](?={_FIGURE})){{0,14}}(?:[点點]{_FIGURE}{{1,4}})?"
_NUMBER = rf"(?:{_DIGITS}[百千]?|{_SPELLED})[多余餘]?[万萬亿億]{{0,2}}[多余餘]?"
_SMALL = rf"\d{{1,2}}|{_FIGURE}?十{_FIGURE}?|{_FIGURE}"
_START = rf"(?<![\d.,:$€£¥A-Za-z])(?<!{_FIGURE})"
_DATE = re.compile(
    rf"{_START}(?:(?P<century>{_SMALL}) ?世[纪紀](?: ?(?P<decade>{_SMALL}) ?年代)?"
    rf"|(?P<era>公元前)(?P<early>\d{{1,4}}) ?年"
    rf"|(?=.{{1,5}}[年月])(?:(?P<year>(?:[1１]\d|20|２０)\d\d|{_FIGURE}{{4}}) ?年(?P<decades>代)? ?)?"
    rf"(?:(?P<month>{_SMALL}) ?月份? ?(?:(?P<day>{_SMALL}) ?[日号號])?)?(?<=[年代月份日号號 ]))"
)
_QUANTITY = re.compile(
    rf"(?:(?<![最附邻])(?P<manner>{'|'.join(_MANNERS.values())})[为為有是]? ?)?"
    r"(?P<rank>第 ?)?(?P<minus>零下|负)?(?P<percent>百分之)?"
    rf"{_START}(?P<first>{_NUMBER})(?:[%％]?[至到~～—–-](?P<second>{_NUMBER}))? ?"
    rf"(?:(?P<unit>{'|'.join(sorted(_UNITS, key=len, reverse=True))})|(?P<measure>[{_MEASURES}]))?"
    rf"(?P<trailing>{'|'.join(_TRAILING_MANNERS)})?(?![\dA-Za-z:])"
)


@dataclass(frozen=True, slots=True)
class Wording:
    span: Span
    english: str
    measure: str = ""
    """The measure word, which says what is counted."""


def chinese_values(text: str) -> Iterator[Wording]:
    for match in _DATE.finditer(text):
        if english := match[0].strip() and _date(match):
            start, end = match.start(), match.start() + len(match[0].rstrip())
            text = text[:start] + "\0" * (end - start) + text[end:]
            yield Wording((start, end), english)
    for match in _QUANTITY.finditer(text):
        if english := _quantity(match):
            measure = match["measure"] or ""
            span = match.start(), match.start() + len(match[0].rstrip())
            yield Wording(span, english, _OF_PEOPLE[0] if measure and measure in _OF_PEOPLE else measure)


def _date(match: re.Match[str]) -> str:
    century, decade, year, month, day = (
        int(_number(match[part] or "0")) for part in ("century", "decade", "year", "month", "day")
    )
    if match["era"]:
        return f"{match['early']} BC"
    if century:
        return f"{100 * (century - 1) + decade}s" if decade else f"{century}th century"
    if not 0 < month <= len(MONTHS):
        return f"{year}{'s' if match['decades'] else ''}" if year else ""
    return " ".join(str(part) for part in (day, MONTHS[month - 1], year) if part)


def _quantity(match: re.Match[str]) -> str:
    """Empty for what only looks like one: 三亚 is a city, and 一个 mostly an article."""
    first, second = match["first"], match["second"]
    unit = "percent" if match["percent"] else _UNITS.get(match["unit"], "")
    if match["rank"]:
        return f"{_number(first):.0f}th"
    is_spelled = not first[0].isdigit()
    is_large = len(first) > 2 and any(each in _MYRIADS for each in first)
    if is_spelled and not (unit or is_large) and (not match["measure"] or first == "一"):
        return ""
    if match[0].isascii():
        return ""  # the English parser reads it, with its sign and unit
    if second:
        scale = "" if re.search("[万萬亿億]", first) else "".join(re.findall("[万萬亿億]", second))
        return f"{_number(first + scale):,f}-{_number(second):,f} {unit}"
    manner = next((name for name, words in _MANNERS.items() if match["manner"] in words.split("|")), "")
    manner = "more than" if re.search("[多余餘]", first) else manner or _TRAILING_MANNERS.get(match["trailing"], "")
    return f"{manner} {'-' if match['minus'] else ''}{_number(first):,f} {unit}".strip()


def _number(text: str) -> Decimal:
    text = re.sub("[多余餘,]", "", unicodedata.normalize("NFKC", text))
    if len(text) > 1 and all(each in _FIGURES for each in text):
        return Decimal("".join(str(_FIGURES[each]) for each in text))
    total = group = figure = Decimal(0)
    place = 10
    for part in re.findall(rf"[\d.]+|[点點]{_FIGURE}+|.", text):
        if part in _PLACES:
            group, figure, place = group + (figure or 1) * _PLACES[part], Decimal(0), _PLACES[part]
        elif part in _MYRIADS:
            place = _MYRIADS[part]
            total = (total + group + figure) * place if total < place else total + (group + figure) * place
            group = figure = Decimal(0)
        elif part[0] in "点點":
            figure += Decimal("0." + "".join(str(_FIGURES[each]) for each in part[1:]))
        else:
            figure, place = Decimal(_FIGURES.get(part, part)), 10 if part == "零" else place
    # 三万五 is 35,000, and 三万零五 is 30,005.
    whole = total + group + figure * (place // 10)
    return whole.to_integral() if total and whole == whole.to_integral() else whole
