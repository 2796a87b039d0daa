"""How often a random number is worked out from 2 to 10 other random ones. The reader may still refuse it."""

import random

from longcheck.text.values import working_for

TRIALS = 1000
WORDINGS = ("They sold {} vans in all.", "Sales rose by {} vans.", "Sales rose {}%.", "It sold {}% of the vans.")

chance = random.Random(0)
for wording in WORDINGS:
    matches = 0
    for _ in range(TRIALS):
        passages = [f"A depot sold {chance.randint(10, 99)} vans." for _ in range(chance.randint(2, 10))]
        matches += working_for(wording.format(chance.randint(10, 99)), passages) is not None
    print(f"{matches / TRIALS:.1%}  {wording}")
