import subprocess
import sys

import pytest

from longcheck.text.language import language_of


@pytest.mark.parametrize(
    "claim",
    [
        "Pedro Almodóvar directed Volver.",
        "Gabriel García Márquez wrote Cien años de soledad.",
        "Ludwig van Beethoven met Goethe.",
        "Ursula von der Leyen heads Europe.",
        "La vita è bella is a film.",
        "São Paulo is in Brazil.",
        "Nguyễn Phú Trọng ran Vietnam.",
        "Mao Zedong (毛泽东) led China.",
        "北京 is in China.",
        'Its motto: "Liberté, égalité, fraternité".',
        "TNF-α induces IL-1β.",
        "Escherichia coli causes severe diarrhea.",
        "THE CANAL OPENED IN 1832.",
        "Velmouth.",
        "1974",
        "",
    ],
)
def test_english_stays_english_whatever_names_it_holds(claim):
    assert language_of(claim) == "en"


@pytest.mark.parametrize(
    ("claim", "language"),
    [
        ("Paris est en France.", "fr"),
        ("Il a gagné le prix Nobel.", "fr"),
        ("Berlin ist die Hauptstadt von Deutschland.", "de"),
        ("Einstein wurde 1879 in Ulm geboren.", "de"),
        ("Picasso nació en Málaga.", "es"),
        ("Lisboa é a capital de Portugal.", "pt"),
        ("Roma è la capitale d'Italia.", "it"),
        ("Amsterdam is de hoofdstad van Nederland.", "nl"),
        ("Warszawa jest stolicą Polski.", "pl"),
        ("Москва — столица России.", "ru"),
        ("iPhone 15由Apple发布。", "zh"),
        ("東京は日本の首都です。", "ja"),
        ("서울은 한국의 수도이다.", "ko"),
        ("القاهرة هي عاصمة مصر.", "ar"),
        ("दिल्ली भारत की राजधानी है।", "hi"),
    ],
)
def test_other_languages_are_named(claim, language):
    assert language_of(claim) == language


def test_plain_english_and_chinese_load_no_model():
    program = (
        "import sys; from longcheck.text.language import language_of;"
        "language_of('The canal opened in 1832.'); language_of('\\u8fd0\\u6cb3\\u5f00\\u901a');"
        "print('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"
