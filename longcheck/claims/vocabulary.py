"""Word lists that several rules share."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Participles of what is done once and in the past, whatever the tense of the sentence around them.
EVENTS = words(
    "born founded established built constructed completed opened created developed designed written directed produced"
    " released published launched discovered invented formed signed introduced composed painted raised educated"
    " elected appointed erected commissioned incorporated unveiled recorded named renamed acquired filmed awarded"
)
STATES = words("located situated known called based headquartered nicknamed considered regarded set surrounded owned")

# Nouns for a property of something, rather than for a thing.
ATTRIBUTES = words(
    "name headquarters location address capital population area height length width depth weight mass size speed"
    " price cost revenue profit income budget currency language founder ceo president director author creator developer"
    " publisher owner manufacturer genre type category industry nationality occupation birthplace spouse date year age"
    " status capacity duration runtime range life rate density elevation diameter radius"
    " temperature point symbol number"
    " formula color colour country city region state website license licence version gdp rank score rating time period"
    " material architect style habitat diet lifespan dose dosage storage memory display resolution processor power"
    " origin religion party position role title motto distance volume value share total count climate government leader"
    " employee platform student staff member product award floor campus subsidiary education purpose use winner"
    " operator builder designer engine output fuel release network cast composer editor coach stadium ticker"
)
ROLES = words(
    "person author writer poet novelist painter artist singer musician composer actor director scientist physicist"
    " chemist biologist mathematician astronomer engineer inventor philosopher historian professor teacher doctor"
    " physician lawyer judge politician president senator minister leader founder ceo chairman player athlete coach"
    " architect explorer journalist economist entrepreneur businessman monk priest ruler researcher mayor governor"
)
