"""Mem0's open-source library, on an embedded Qdrant in a temporary folder."""

import argparse
import importlib
import os
import tempfile

from .meter import Meter
from .routes import Body, arguments, serve


class Mem0:
    def __init__(self, options: argparse.Namespace, folder: str, meter: Meter) -> None:
        # Mem0 reads these as it is imported.
        os.environ.update(MEM0_TELEMETRY="False", ANONYMIZED_TELEMETRY="False", MEM0_DIR=folder)
        os.environ.setdefault("OPENAI_API_KEY", "none")
        vectors = {"path": f"{folder}/qdrant", "embedding_model_dims": options.dimensions}
        embedder = {"model": options.embedder, "openai_base_url": options.embedder_url}
        config = {
            "llm": {
                "provider": "openai",
                "config": {"model": options.llm, "openai_base_url": options.llm_url},
            },
            "embedder": {"provider": "openai", "config": embedder},
            "vector_store": {"provider": "qdrant", "config": vectors},
            "history_db_path": f"{folder}/history.db",
        }
        self.memory = importlib.import_module("mem0").Memory.from_config(config)
        meter.watch(self.memory.llm.client)
        meter.watch(self.memory.embedding_model.client)
        self.options = options

    def add(self, user: str, chunk: str, entry: Body) -> None:
        message = {"role": "assistant" if entry.get("source") == "agent" else "user", "content": chunk}
        said = {"created_at": entry["at"]} if entry else {}
        self.memory.add([message], user_id=user, metadata=said, infer=not self.options.verbatim)

    def search(self, user: str, question: str) -> list[str]:
        found = self.memory.search(question, filters={"user_id": user}, top_k=self.options.top, threshold=0.0)
        if self.options.verbatim:
            return [result["memory"] for result in found["results"]]
        # An extracted memory has lost the chunk's date, which the other memories show.
        return [f"{result['created_at']:.10} {result['memory']}" for result in found["results"]]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--verbatim", action="store_true", help="store messages as they are, calling no LLM")
    options = parser.parse_args()
    meter = Meter(options.prices)
    with tempfile.TemporaryDirectory() as folder:
        serve(Mem0(options, folder, meter), options.port, meter)


if __name__ == "__main__":
    main()
