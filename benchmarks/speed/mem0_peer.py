"""Mem0 without its LLM, as a program, so that its start and its memory can be measured.

    python -m benchmarks.speed.mem0_peer FOLDER import|search FILE

It needs mem0ai, onnxruntime, fastembed, spacy and en_core_web_sm.
"""

import json
import os
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

SPACE = "bench"
NOWHERE = "http://127.0.0.1:9"


class Embedder:
    """What Mem0 asks of an embedder, from the model's fp32 ONNX file on one thread."""

    def __init__(self) -> None:
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        from ..embedder import MODEL, MOST_TOKENS, Onnx

        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        tokenizer.enable_truncation(MOST_TOKENS)
        tokenizer.enable_padding()
        self.model = Onnx("model.onnx", tokenizer, threads=1)

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> Any:
        return self.model.embed(texts).tolist()

    def embed(self, text: str, memory_action: str | None = None) -> Any:
        return self.embed_batch([text])[0]


def open_memory(folder: Path) -> Any:
    # Mem0 reads these as it is imported.
    os.environ.update(MEM0_TELEMETRY="False", ANONYMIZED_TELEMETRY="False", MEM0_DIR=str(folder))
    if not find_spec("en_core_web_sm"):
        raise SystemExit("Install spaCy's en_core_web_sm: without it Mem0 leaves out part of its search.")
    embedder = Embedder()
    from fastembed import SparseTextEmbedding
    from mem0 import Memory
    from spacy.lang.en.stop_words import STOP_WORDS

    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": NOWHERE}}
    qdrant = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
    memory = Memory.from_config(
        {
            "llm": unused,
            "embedder": unused,
            "vector_store": {"provider": "qdrant", "config": qdrant},
            "history_db_path": str(folder / "history.db"),
        }
    )
    memory.embedding_model = embedder
    # The encoder's only download is a list of stop words, and Mem0 goes on without BM25 if that fails.
    memory.vector_store._bm25_encoder = SparseTextEmbedding(
        "Qdrant/bm25", cache_dir=str(folder), specific_model_path=str(folder), stopwords=STOP_WORDS
    )
    return memory


def add_all(memory: Any, entries: list[dict[str, str]]) -> None:
    from mem0.utils.spacy_models import get_nlp_lemma

    for entry in entries:
        text = f"{entry['speaker']}: {entry['text']}"
        memory.add(text, user_id=SPACE, metadata={"created_at": entry["at"]}, infer=False)
    if get_nlp_lemma() is None or not memory.vector_store.keyword_search(entries[0]["speaker"].lower()):
        raise SystemExit("Mem0's BM25 is off.")


def search_all(memory: Any, requests: list[str]) -> None:
    """Prints the mean seconds of the searches after the first."""

    def search(request: str) -> None:
        if not memory.search(request, filters={"user_id": SPACE})["results"]:
            raise SystemExit(f"Mem0 found nothing for {request!r}.")

    search(requests[0])
    cpu, wall = time.process_time(), time.perf_counter()
    for request in requests[1:]:
        search(request)
    count = max(1, len(requests) - 1)
    print(
        json.dumps({"cpu": (time.process_time() - cpu) / count, "wall": (time.perf_counter() - wall) / count})
    )


def main() -> None:
    folder, verb, file = sys.argv[1:]
    lines = [json.loads(line) for line in Path(file).read_text().splitlines()]
    memory = open_memory(Path(folder))
    if verb == "import":
        add_all(memory, lines)
    else:
        search_all(memory, [line["request"] for line in lines])


if __name__ == "__main__":
    main()
