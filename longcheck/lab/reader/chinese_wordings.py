"""Made-up subjects and facts, from which Chinese pairs are constructed.

`{s}` is a subject, `{v}` a value and `{c}` a clause. Each fact's last wording is English.
"""

from dataclasses import dataclass

from longcheck.lab.reader.wordings import each_of

_PINYIN = "an bai chang dong feng hai he jin lin long nan ning ping quan shan shi song tao xi xin yang yong yu yun"
SYLLABLES = dict(zip("安白长东丰海河金临龙南宁平泉山石松桃西新阳永玉云", _PINYIN.split(), strict=True))


@dataclass(frozen=True)
class Fact:
    values: str
    """year, count, large, percent, or a list of words with their English."""
    wordings: tuple[str, ...]


def _facts(*rows: str) -> tuple[Fact, ...]:
    return tuple(Fact(row.partition(": ")[0], each_of(row.partition(": ")[2])) for row in rows)


_CITIES = "杭州=Hangzhou 成都=Chengdu 武汉=Wuhan 台中=Taichung 西安=Xi'an 昆明=Kunming 大连=Dalian 高雄=Kaohsiung"
_PEOPLE = "周明远=Zhou_Mingyuan 林晓=Lin_Xiao 陈国栋=Chen_Guodong 吴佩珊=Wu_Peishan 赵青=Zhao_Qing"
_PLACED = f"{_CITIES}: {{s}}位于{{v}}|{{s}}地处{{v}}市郊|{{s}}坐落在{{v}}|{{s}}位於{{v}}|{{s}} is in {{v}}"
_FOUNDED = "year: {s}成立于{v}年|{v}年，{s}正式成立|{s}创办于{v}年|{s}於{v}年創立|{s} was founded in {v}"
_HEADED = f"{_PEOPLE}: {{s}}的负责人是{{v}}|{{v}}现任{{s}}负责人|{{s}}由{{v}}领导|{{s}} is headed by {{v}}"
SUBJECTS = {
    ("科技公司", "Technology"): _facts(
        *(_PLACED, _FOUNDED, _HEADED),
        "count: {s}有{v}名员工|{s}的员工人数为{v}人|{s}共雇用{v}人|{s} employs {v} people",
        "large: {s}去年营收{v}元|去年{s}实现收入{v}元|{s}上一年度營收達{v}元|{s} had revenue of {v} yuan last year",
        "percent: {s}的利润增长了{v}|{s}利润同比上升{v}|{s}獲利較去年成長{v}|{s}'s profit rose by {v}",
    ),
    ("医院", "Hospital"): _facts(
        *(_PLACED, _FOUNDED, _HEADED),
        "count: {s}设有{v}张病床|{s}的床位共{v}张|{s}開放病床{v}張|{s} has {v} beds",
        "large: {s}每年接诊{v}人次|{s}年门诊量为{v}人次|{s} treats {v} patients a year",
    ),
    ("铁路", "Railway"): _facts(
        "year: {s}于{v}年通车|{v}年，{s}投入运营|{s}在{v}年開通|{s} opened in {v}",
        "count: {s}全长{v}公里|{s}线路总长度为{v}公里|{s}的里程是{v}千米|{s} is {v} km long",
        "large: {s}总投资{v}元|修建{s}共耗资{v}元|{s}造價為{v}元|{s} cost {v} yuan",
        f"{_CITIES}: {{s}}的终点是{{v}}|{{s}}止于{{v}}|{{s}} ends in {{v}}",
    ),
    ("县", "County"): _facts(
        "large: {s}常住人口{v}人|{s}有{v}名居民|{s}的人口為{v}人|{s} has {v} residents",
        "count: {s}新增确诊病例{v}例|据卫健委通报，{s}新增{v}例确诊|{s}新增{v}例確診個案|{s} reported {v} new cases",
        "percent: {s}森林覆盖率为{v}|森林占{s}面积的{v}|Forest covers {v} of {s}",
        "茶叶=tea 柑橘=oranges 棉花=cotton 水稻=rice: {s}的主要作物是{v}|{s}以种植{v}为主|{s}'s main crop is {v}",
    ),
    ("博物馆", "Museum"): _facts(
        *(_PLACED, _HEADED),
        "year: {s}于{v}年开馆|{s}自{v}年起对公众开放|{s} opened in {v}",
        "large: {s}藏有文物{v}件|{s}的藏品达{v}件|{s} holds {v} objects",
    ),
}

_FOODS = each_of("隔夜茶|生姜水|紫菜|冰牛奶|微波加热的饭|红糖|木耳|柠檬片|鹽水|洋蔥|咖啡|花生油|維生素片|蜂蜜")
_ILLS = each_of("失眠|高血压|感冒|脱发|结石|糖尿病|近视|贫血|中風|過敏|骨質疏鬆")
# Each is said, said otherwise, and denied in two ways.
STATEMENTS = (
    (_FOODS, _ILLS, each_of("{s}会导致{v}|{s}可引发{v}|{s}不会导致{v}|没有任何证据表明{s}与{v}有关")),
    (_FOODS, _ILLS, each_of("{s}能治疗{v}|{s}对{v}有疗效|{s}并不能治疗{v}|指望靠{s}治好{v}是不现实的")),
    (_FOODS, _ILLS, each_of("{s}可以預防{v}|{s}能降低{v}的風險|{s}無法預防{v}|{s}能預防{v}的說法缺乏科學根據")),
    (
        each_of("市教育局|交通部门|衛生局|市政府|警方|铁路部门|水務署"),
        each_of("全面停课|封闭高速公路|發放現金補貼|取消限行|提高票价|全市停水|招募志愿者"),
        each_of("{s}宣布{v}|{s}已发布通知，决定{v}|{s}从未宣布{v}|{s}回應，並無{v}一事"),
    ),
)
MYTHS = each_of(
    "网传{c}。经核实，该消息系谣言。|有传言称{c}，专家表示这种说法毫无根据。|網傳「{c}」，經查證，此為錯誤訊息。|"
    "傳言宣稱{c}，與事實不符。|{c}？假的！|很多人以为{c}，其实这是一个误区。|社群平台流傳{c}，相關單位已出面澄清並無此事。|"
    "近日，“{c}”的说法在朋友圈热传。记者调查发现，这是不实信息。|{c}吗？答案是否定的。|所谓{c}，纯属捏造。"
)
RUMOURS = each_of("网传{c}，目前尚未得到证实。|有读者来信询问是否{c}。|近日，一則宣稱{c}的影片在網路流傳。|{c}吗？")
CONFIRMATIONS = each_of(
    "{c}。|记者从有关部门获悉，{c}。|网传{c}。经核实，该消息属实。|據了解，{c}。|报告显示，{c}。|发布会上，发言人介绍说，{c}。|"
    "资料显示，{c}，引起广泛关注。|專家指出，{c}。"
)
PLANS = each_of("有人建议将来做到{c}，但尚未实现|按照规划，希望今后{c}|如果方案获批，{c}")
CONDITIONS = each_of("消费满{n}元时|仅限会员，|提前{n}天申请的，|持有效证件者，|在保修期内")
OFFERS = each_of("可以免费停车|可全额退款|能够免费更换电池|可以携带宠物入内|享受半价优惠|可免收手续费")
EVENTS = each_of(
    "{s}市发现首例登革热病例|{s}机场取消{n}个航班|{s}县发生山体滑坡，{n}人受伤|{s}银行下调存款利率|{s}大学宣布扩招{n}人"
    "|{s}港恢复通航|{s}市出台新规，禁止在公园内放养宠物|{s}集团与两家企业签署合作协议|{s}博物館重新對外開放"
    "|{s}市長呼籲民眾減少外出|{s}队夺得联赛冠军|{s}市地铁三号线开通运营|{s}市警方查获假酒{n}箱"
)
DATELINES = each_of(
    "本报{d}电 记者从有关部门获悉，{c}。|据当地媒体{d}报道，{c}。|{d}，{c}。|发言人今天（{d}）在新闻发布会上表示，{c}。"
    "|当地时间{d}，{c}，引起广泛关注。|官方{d}发布的消息显示，{c}。|綜合外電{d}報導，{c}。|{c}——{d}讯（记者林晓）"
)
