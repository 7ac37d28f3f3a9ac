"""Seeded text with the word frequencies of a natural language, in any amount."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from itertools import accumulate, product

from ..hook import SAMPLE, START
from ..recall.cases import Entry

VOCABULARY = 100_000
# Mandelbrot's correction to Zipf's law, which leaves the commonest word about 3% of a text.
RANK_OFFSET = 2.7
TURNS_IN_A_SESSION = 20
FRAMES = (
    "What did I say about the {} {} and {}?",
    "Can you find a {} for my {} with {}?",
    "When did we talk about {} {} in the {}?",
    "Please book the {} that I like, near {} {}.",
    "{} {} {}",
)


@cache
def _vocabulary() -> tuple[list[str], list[float]]:
    """The sample history's English words by frequency, then invented ones, with cumulative weights."""
    said = " ".join(json.loads(line)["text"] for line in SAMPLE.read_text().splitlines())
    words = [word for word, _ in Counter(re.findall(r"[a-z]+(?:'[a-z]+)?", said.lower())).most_common()]
    syllables = list(map("".join, product("bdfgklmnprstv", "aeiou")))
    invented = random.Random(0).sample(list(product(syllables, repeat=3)), VOCABULARY - len(words))
    words += map("".join, invented)
    return words, list(accumulate(1 / (rank + RANK_OFFSET) for rank in range(1, VOCABULARY + 1)))


def _words(chance: random.Random, count: int) -> list[str]:
    words, weights = _vocabulary()
    return chance.choices(words, cum_weights=weights, k=count)


def sentence(chance: random.Random) -> str:
    return " ".join(_words(chance, chance.randint(5, 25))).capitalize() + "."


def history(count: int, seed: int = 0) -> Iterator[Entry]:
    """A user and an agent take turns, a sentence each. A shorter history is the start of a longer one."""
    chance = random.Random(seed)
    for number in range(count):
        at = START.replace(tzinfo=None) + timedelta(seconds=30 * number)
        yield Entry(sentence(chance), at, str(number // TURNS_IN_A_SESSION), ("user", "agent")[number % 2])


def requests(count: int) -> list[str]:
    """Everyday frames around three words, which are drawn as the history's are and so are often common."""
    chance = random.Random("requests")
    return [chance.choice(FRAMES).format(*_words(chance, 3)) for _ in range(count)]
