"""Hints of who is "he" and who is "she". They only rule candidates out, and a name that is not here may be either."""

from typing import Literal

from longcheck.claims.vocabulary import words

Gender = Literal["he", "she"]
PERSONAL: dict[str, Gender] = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}

_HE = words(
    "mr mr. sir lord king prince emperor duke pope father son brother husband uncle nephew grandfather grandson man boy"
    " aaron abraham adam alan albert alexander alfred andrew anthony antonio arthur barack benjamin bill bob brian"
    " carl carlos charles christopher daniel david dmitri donald edward elon eric ernest felix francis frank franklin"
    " frederick friedrich gary george hans harry henry howard hugo isaac ivan jack jacob"
    " james jason jeff jim joe johann"
    " john jonathan jose joseph juan karl kevin larry leo leonardo louis ludwig luis marco mark martin matthew max"
    " michael mohammed muhammad napoleon neil nelson nicholas nikola oliver omar otto pablo patrick paul pedro peter"
    " philip pierre ralph richard robert roger ronald samuel simon stephen steve steven theodore thomas tim tom tomas"
    " victor vincent vladimir walter warren william winston wolfgang"
)
_SHE = words(
    "mrs mrs. ms ms. miss dame lady queen princess empress duchess mother daughter sister wife aunt niece grandmother"
    " granddaughter woman girl actress widow ada agatha alice amelia amy angela ann anna anne barbara carol caroline"
    " catherine clara diana dorothy eleanor elena elizabeth ella ellen emily emma eva frida grace hannah helen hillary"
    " ingrid irene isabel isabella jane janet jennifer jessica joan julia julie kamala karen kate katherine laura linda"
    " lisa louise lucy margaret maria marie marilyn martha mary maya melinda michelle nancy nina nora olga olivia"
    " patricia rachel rebecca rosa rosalind ruth sandra sara sarah serena sofia sonia sophia sophie susan sylvia teresa"
)


def gender_of(word: str) -> Gender | None:
    """From a given name, a title or a word of kinship."""
    lowered = word.lower()
    return "he" if lowered in _HE else "she" if lowered in _SHE else None
