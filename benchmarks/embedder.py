"""Sagwan's embedder beside onnxruntime's int8 build of the same model, in one run.

    pip install onnxruntime 'tokenizers<1' numpy huggingface_hub
    cargo build --release -p sagwan-models --example embed
    python benchmarks/embedder.py target/release/examples/embed [--texts FILE]

Speed is in tokens for each second of process CPU time, which a busy machine disturbs least. Both sides
are held to the same cores and both tokenise. Linux only.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256
# onnxruntime is timed with each of these batch sizes, on texts sorted by length, and its best counts.
BATCH_SIZES = (1, 8, 32)

Calls = list[list[str]]
Vectors = NDArray[np.float32]


class Sagwan:
    """The `embed` example, kept running."""

    def __init__(self, program: Path, folder: Path, prepared: Path) -> None:
        self.process = subprocess.Popen(
            [program, folder, prepared], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, calls: Calls, vectors: bool) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"calls": calls, "vectors": vectors}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def embed(self, texts: list[str]) -> Vectors:
        return np.array(self.ask([texts], vectors=True), dtype=np.float32)

    def cpu_clock(self) -> float:
        # Linux numbers the CPU clock of another process in this way.
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def cpu_seconds(self, calls: Calls) -> float:
        start = self.cpu_clock()
        self.ask(calls, vectors=False)
        return self.cpu_clock() - start


class Onnx:
    """One ONNX file, with mean pooling."""

    def __init__(self, file: str, tokenizer: Tokenizer, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # A thread that spins while it waits would be charged CPU time for no work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        path = hf_hub_download(ONNX_MODEL, f"onnx/{file}")
        self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.tokenizer = tokenizer

    def embed(self, texts: list[str]) -> Vectors:
        encoded = self.tokenizer.encode_batch(texts)
        ids = np.array([text.ids for text in encoded])
        mask = np.array([text.attention_mask for text in encoded])
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = np.einsum("btw,bt->bw", self.session.run(None, feed)[0], mask.astype(np.float32))
        vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors

    def cpu_seconds(self, calls: Calls) -> float:
        start = time.process_time()
        for texts in calls:
            self.embed(texts)
        return time.process_time() - start


def passages(words: list[str], count: int, shortest: int, longest: int) -> list[str]:
    """Runs of consecutive words, with lengths in the given range."""
    chance = random.Random(1)
    starts = [chance.randrange(len(words) - longest) for _ in range(count)]
    return [" ".join(words[start : start + chance.randint(shortest, longest)]) for start in starts]


def in_batches(texts: list[str], size: int) -> Calls:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def median_seconds(runs: list[Callable[[], float]], rounds: int) -> list[float]:
    """The runs take turns, so that a change in the machine's load falls on all of them."""
    timings = [[run() for run in runs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*timings, strict=True)]


def fetch(model: str) -> Path:
    """The model's folder."""
    files = [hf_hub_download(model, name) for name in ("config.json", "tokenizer.json", "model.safetensors")]
    return Path(files[0]).parent


def fresh_process(program: Path, folder: Path, prepared: Path) -> tuple[float, float]:
    """Milliseconds of CPU time from starting the program to its first vector, and its peak megabytes."""
    sagwan = Sagwan(program, folder, prepared)
    sagwan.ask([["Where do I usually get my coffee on the way to work?"]], vectors=False)
    elapsed = sagwan.cpu_clock()
    status = Path(f"/proc/{sagwan.process.pid}/status").read_text()
    sagwan.process.communicate()
    return elapsed * 1000, int(status.split("VmHWM:")[1].split()[0]) / 1024


def report_starts(program: Path, models: list[str]) -> None:
    print("\n| Model | Preparing, once, ms | Fresh process to its first vector, ms | Peak memory, MB |")
    print("|---|---|---|---|")
    for model in models:
        folder = fetch(model)
        with tempfile.TemporaryDirectory() as scratch:
            first, *later = (fresh_process(program, folder, Path(scratch, "prepared")) for _ in range(22))
        milliseconds, megabytes = map(statistics.median, zip(*later, strict=True))
        print(f"| {model.split('/')[1]} | {first[0]:,.0f} | {milliseconds:.1f} | {megabytes:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="the built `embed` example")
    manual = Path(__file__).parent.parent / "docs/models.md"
    parser.add_argument("--texts", type=Path, default=manual, help="a file of English prose to cut up")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--multilingual", action="store_true", help="time that model's start too (480 MB)")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    onnxruntime.disable_telemetry_events()

    folder = fetch(MODEL)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.enable_padding()
    int8 = Onnx("model_quantized.onnx", tokenizer, arguments.threads)
    words = [word for word in arguments.texts.read_text().split() if word.rstrip(".,?!").isalpha()]
    messages = passages(words, 128, 5, 50)

    def length(text: str) -> int:
        return len(tokenizer.encode(text).ids)

    with tempfile.TemporaryDirectory() as scratch:
        sagwan = Sagwan(arguments.program, folder, Path(scratch, "prepared"))
        vectors = sagwan.embed(messages)

        print("| Work | Tokens a text | Sagwan, tokens/s | onnxruntime int8 | Ratio |\n|---|---|---|---|---|")
        for work, texts, together in (
            ("requests, one at a time", passages(words, 128, 11, 11), False),
            ("messages", messages, True),
            ("long passages", passages(words, 16, 150, 220), True),
        ):
            by_length = sorted(texts, key=length)
            runs: list[Callable[[], float]] = [
                partial(sagwan.cpu_seconds, [texts] if together else in_batches(texts, 1))
            ]
            for size in BATCH_SIZES if together else (1,):
                runs.append(partial(int8.cpu_seconds, in_batches(by_length, size)))
            ours, *theirs = median_seconds(runs, arguments.rounds)
            tokens, best = sum(map(length, texts)), min(theirs)
            speeds = f"{tokens / ours:,.0f} | {tokens / best:,.0f} | {best / ours:.2f}"
            print(f"| {work} | {tokens / len(texts):.0f} | {speeds} |")
        sagwan.process.communicate()

    fp32 = Onnx("model.onnx", tokenizer, arguments.threads)
    exact, theirs_int8 = (np.vstack([model.embed([text]) for text in messages]) for model in (fp32, int8))
    print("\n| Cosine with fp32 | Mean | Worst |\n|---|---|---|")
    for name, found in (("Sagwan", vectors), ("onnxruntime int8", theirs_int8)):
        cosines = (found * exact).sum(axis=1)
        print(f"| {name} | {cosines.mean():.4f} | {cosines.min():.4f} |")

    report_starts(arguments.program, [MODEL, MULTILINGUAL_MODEL] if arguments.multilingual else [MODEL])


if __name__ == "__main__":
    main()
