"""Readers for the public sets, which stay in the folder given as `--data`.

LoCoMo: Maharana et al., arXiv 2402.17753. BEAM: Tavakoli et al., arXiv 2510.27246.
PrefEval: Zhao et al., arXiv 2502.09597. KorQuAD 1.0: Lim, Kim and Lee, LG CNS.
RealMem: Bian et al., arXiv 2601.06966. VehicleMemBench: Chen et al., arXiv 2603.23840.
Memora: Uddin et al., arXiv 2604.20006. The gold labels are theirs, or matched to theirs by rule.
"""

import gzip
import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from .cases import Case, Entry, Request

SECOND = timedelta(seconds=1)
NEW_YEAR = datetime(2025, 1, 1)

# The fifth category is adversarial: its questions have no answer.
LOCOMO_KINDS = ("multi-hop", "temporal", "open-domain", "single-hop")
# How many of the cited messages are evidence. After an instruction or a preference, the rest acknowledge it.
BEAM_KINDS = {
    "contradiction_resolution": None,
    "information_extraction": None,
    "instruction_following": 1,
    "knowledge_update": None,
    "preference_following": 1,
    "temporal_reasoning": None,
}
PREFEVAL_HISTORIES = 10
PREFEVAL_SCATTER = 7919
KORQUAD_EVERY = 4
KOREAN_SENTENCE = re.compile(r"\S.*?(?:다\.(?=\s)|$)", re.DOTALL)


def _read(path: Path) -> Any:
    """Reads JSON as published, or from a gzipped copy beside it."""
    raw = path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())
    return json.loads(raw)


def _json_files(folder: Path) -> list[Path]:
    names = {path.name.removesuffix(".gz") for path in folder.iterdir()}
    return [folder / name for name in sorted(names) if name.endswith(".json")]


def locomo(data: Path) -> Iterator[Case]:
    for number, sample in enumerate(_read(data / "locomo" / "locomo10.json")):
        said = dict(_locomo_messages(sample["conversation"]))
        requests = []
        for item in sample["qa"]:
            cited = [mark for note in item.get("evidence", ()) for mark in re.findall(r"D\d+:\d+", note)]
            if item["category"] <= len(LOCOMO_KINDS) and cited and said.keys() >= set(cited):
                gold = tuple(said[mark].text for mark in cited)
                requests.append(Request(item["question"], LOCOMO_KINDS[item["category"] - 1], gold))
        yield Case(f"locomo-{number}", list(said.values()), requests)


def _locomo_messages(conversation: dict[str, Any]) -> Iterator[tuple[str, Entry]]:
    for session, turns in conversation.items():
        if not isinstance(turns, list):
            continue
        at = datetime.strptime(conversation[session + "_date_time"], "%I:%M %p on %d %B, %Y")
        for turn in turns:
            picture = turn.get("blip_caption")
            text = f"{turn['text']} [image: {picture}]" if picture else turn["text"]
            yield turn["dia_id"], Entry(text, at, session, speaker=turn["speaker"])
            at += SECOND


def beam(data: Path) -> Iterator[Case]:
    root = data / "beam" / "100K"
    for number in sorted(int(folder.name) for folder in root.iterdir() if folder.name.isdigit()):
        said = dict(_beam_messages(_read(root / str(number) / "chat.json")))
        questions = _read(root / str(number) / "probing_questions.json")
        requests = []
        for kind, keep in BEAM_KINDS.items():
            for item in questions[kind]:
                # The citations are a list, or lists under labels, depending on the kind.
                cited = list(map(int, re.findall(r"\d+", str(item.get("source_chat_ids")))))[:keep]
                if cited and said.keys() >= set(cited):
                    requests.append(Request(item["question"], kind, tuple(said[mark].text for mark in cited)))
        yield Case(f"beam-{number}", list(said.values()), requests)


def _beam_messages(batches: list[dict[str, Any]]) -> Iterator[tuple[int, Entry]]:
    clock = datetime(2024, 1, 1)
    for batch in batches:
        for exchange in batch["turns"]:
            for message in exchange:
                anchor = message.get("time_anchor")
                clock = (datetime.strptime(anchor, "%B-%d-%Y") if anchor else clock) + SECOND
                # What follows the arrow is the generator's bookkeeping.
                text = message["content"].partition("->->")[0].strip()
                if text:
                    source = "user" if message["role"] == "user" else "agent"
                    yield message["id"], Entry(text, clock, str(batch["batch_number"]), source)


def prefeval(data: Path) -> Iterator[Case]:
    """The preferences are dealt into ten histories, and scattered through the users' small talk."""
    root = data / "prefeval"
    stated = [item for topic in _json_files(root / "explicit_preference") for item in _read(topic)]
    small_talk = [
        turn["content"]
        for chat in _read(root / "filtered_inter_turns.json")
        for turn in chat["conversation"]
        if turn["role"] == "user" and turn["content"].strip()
    ]
    for hand in range(PREFEVAL_HISTORIES):
        lines, requests = small_talk.copy(), []
        for place, item in zip(count(0, PREFEVAL_SCATTER), stated[hand::PREFEVAL_HISTORIES]):
            lines.insert(place % len(lines), item["preference"])
            requests.append(Request(item["question"], "preference", (item["preference"],)))
        history = [
            Entry(line, NEW_YEAR + row * timedelta(hours=13), str(row)) for row, line in enumerate(lines)
        ]
        yield Case(f"prefeval-{hand}", history, requests)


def korquad(data: Path) -> Iterator[Case]:
    """A paragraph is a session and a sentence is a message. Gold is the sentence where the answer starts."""
    history: list[Entry] = []
    requests: list[Request] = []
    articles = _read(data / "korquad" / "KorQuAD_v1.0_dev.json")["data"]
    for hour, paragraph in enumerate(part for article in articles for part in article["paragraphs"]):
        spans = {range(*found.span()): found[0] for found in KOREAN_SENTENCE.finditer(paragraph["context"])}
        for second, sentence in enumerate(spans.values()):
            history.append(Entry(sentence, NEW_YEAR + timedelta(hours=hour, seconds=second), str(hour)))
        for item in paragraph["qas"]:
            offset = item["answers"][0]["answer_start"]
            if gold := tuple(sentence for span, sentence in spans.items() if offset in span):
                requests.append(Request(item["question"], "korean", gold))
    yield Case("korquad", history, requests[::KORQUAD_EVERY])


def realmem(data: Path) -> Iterator[Case]:
    """Each query is asked just before it was said. Those that cite a later or unknown session are left out."""
    for number, path in enumerate(_json_files(data / "realmem")):
        history: list[Entry] = []
        requests: list[Request] = []
        earlier: set[str] = set()
        clock = datetime.min
        for session in _read(path)["dialogues"]:
            name = session["session_uuid"]
            turns: list[dict[str, Any]] = [*session["dialogue_turns"], {}]
            # Sessions carry a day but no hour, so their order in the file orders them within it.
            clock = max(clock + timedelta(minutes=5), datetime.fromisoformat(session["current_time"][:10]))
            for turn, reply in pairwise(turns):
                clock += 2 * SECOND
                cited = tuple(dict.fromkeys(reply.get("memory_session_uuids") or ()))
                if turn.get("is_query") and cited and earlier.issuperset(cited):
                    kind = turn["category_name"].lower().replace(" ", "-")
                    requests.append(Request(turn["content"], kind, sessions=cited, now=clock - SECOND))
                if turn["content"].strip():
                    source = "user" if turn["speaker"] == "User" else "agent"
                    history.append(Entry(turn["content"], clock, name, source))
            earlier.add(name)
        yield Case(f"realmem-{number}", history, requests)


def converted(data: Path, name: str) -> Iterator[Case]:
    """A set that is kept as a list of `{"history", "requests"}`, with the fields of `Entry` and `Request`."""

    def time(text: str) -> datetime:
        return datetime.fromisoformat(text).replace(tzinfo=None)

    for number, case in enumerate(_read(data / name / "cases.json")):
        history = [
            Entry(
                entry["text"], time(entry["at"]), entry["session"], entry["source"], entry.get("speaker", "")
            )
            for entry in case["history"]
        ]
        requests = [
            Request(
                one["text"], one["kind"], tuple(one["gold"]), now=time(one["now"]) if one.get("now") else None
            )
            for one in case["requests"]
        ]
        yield Case(f"{name}-{number}", history, requests)
