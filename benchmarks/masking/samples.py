"""Secrets that are made up from a seed, each in a realistic surrounding."""

import base64
import re
import string
import uuid
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

ALPHANUMERIC = string.ascii_letters + string.digits
URL_SAFE = ALPHANUMERIC + "-_"
HEX = "0123456789abcdef"
WORDS = [
    "amber",
    "badger",
    "canyon",
    "dolphin",
    "ember",
    "falcon",
    "garden",
    "harbor",
    "island",
    "juniper",
    "lantern",
    "meadow",
]
# A prefix, and the alphabet and length of what follows it.
VENDORS = [
    ("sk-proj-", URL_SAFE, 120),
    ("sk-ant-api03-", URL_SAFE, 95),
    ("sk-or-v1-", HEX, 64),
    ("sk_live_", ALPHANUMERIC, 24),
    ("AKIA", string.ascii_uppercase + "234567", 16),
    ("AIza", URL_SAFE, 35),
    ("ghp_", ALPHANUMERIC, 36),
    ("github_pat_", ALPHANUMERIC + "_", 82),
    ("glpat-", URL_SAFE, 20),
    ("glrt-", URL_SAFE, 20),
    ("xoxb-", ALPHANUMERIC, 48),
    ("hf_", string.ascii_letters, 34),
    ("npm_", ALPHANUMERIC, 36),
    ("gsk_", ALPHANUMERIC, 52),
    ("r8_", ALPHANUMERIC, 37),
    ("dapi", HEX, 32),
    ("hvs.", URL_SAFE, 95),
    ("ntn_", ALPHANUMERIC, 46),
    ("lin_api_", ALPHANUMERIC, 40),
    ("sntryu_", HEX, 64),
    ("shpss_", HEX, 32),
    ("dckr_pat_", URL_SAFE, 27),
    ("sbp_", HEX, 40),
    ("pul-", HEX, 40),
]
# A secret is missed if this many of its characters in a row are left.
PIECE = 6


@dataclass(frozen=True)
class Sample:
    kind: str
    surrounding: str
    text: str
    secrets: list[str]

    def is_missed(self, stored: str) -> bool:
        pieces = (secret[at : at + PIECE] for secret in self.secrets for at in range(len(secret) - PIECE + 1))
        return any(piece in stored and piece not in self.surrounding for piece in pieces)


def is_held_out(name: str) -> bool:
    return zlib.crc32(name.encode()) % 2 == 1


def samples(seed: int, held_out: bool, each: int) -> Iterator[Sample]:
    random, kind = Random(seed), ""
    for line in Path(__file__).with_name("surroundings.txt").read_text("utf-8").splitlines():
        if heading := re.fullmatch(r"\[([a-z ]+)\]", line):
            kind = heading[1]
        elif "§" in line and not line.startswith("# ") and is_held_out(line) == held_out:
            yield from (fill(kind, line, random) for _ in range(each))


def fill(kind: str, surrounding: str, random: Random) -> Sample:
    text = surrounding.replace("⏎", "\n").replace("␛", "\x1b")
    if kind == "private key":
        secrets = [base64.b64encode(random.randbytes(48)).decode() for _ in range(4)]
        before, line, after = re.split("[⟦⟧]", text)
        body = (line.replace("№", str(number)).replace("§", part) for number, part in enumerate(secrets, 2))
        return Sample(kind, surrounding, before + "".join(body) + after, secrets)
    secret = {"password": password, "key": key, "vendor": vendor_token}[kind](random)
    return Sample(kind, surrounding, text.replace("§", secret), [secret])


def drawn(random: Random, alphabet: str, length: int) -> str:
    return "".join(random.choices(alphabet, k=length))


def password(random: Random) -> str:
    """Half are from a password manager, and half as people choose them, one in four of those with no digit."""
    first, second = random.sample(WORDS, 2)
    generated = [
        drawn(random, letters, random.randint(10, 20)) for letters in [ALPHANUMERIC, URL_SAFE + "!@#%^*"]
    ]
    chosen = [
        f"{first}{random.randint(10, 9999)}",
        f"{first.title()}{random.randint(1970, 2030)}!",
        f"{first}-{second}-{random.randint(1, 99)}",
        first + second,
    ]
    return random.choice(generated * 2 + chosen)


def key(random: Random) -> str:
    return random.choice(
        [
            drawn(random, HEX, random.choice([32, 40, 64])),
            drawn(random, ALPHANUMERIC, random.choice([24, 32, 40])),
            drawn(random, URL_SAFE, 43),
            base64.b64encode(random.randbytes(random.choice([30, 32]))).decode(),
            str(uuid.UUID(bytes=random.randbytes(16), version=4)),
        ]
    )


def vendor_token(random: Random) -> str:
    prefix, alphabet, length = random.choice(VENDORS)
    return prefix + drawn(random, alphabet, length)
