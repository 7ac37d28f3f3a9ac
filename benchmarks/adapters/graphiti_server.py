"""Graphiti, with a graph in an in-memory Kuzu database for each user."""

import argparse
import asyncio
import importlib
import os
from datetime import UTC, datetime
from typing import Any

from .meter import Meter
from .routes import Body, arguments, serve

# Each Kuzu database reserves 8 TiB of addresses, so a process cannot have sixteen. No route says that a user is
# done with, so the one that has waited longest is closed.
MOST_GRAPHS = 8


def part(name: str) -> Any:
    """A module of Graphiti, imported only once its telemetry is off."""
    os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
    return importlib.import_module(f"graphiti_core.{name}")


class Graphiti:
    def __init__(self, options: argparse.Namespace, meter: Meter) -> None:
        self.options = options
        self.meter = meter
        self.closed: set[str] = set()
        self.run = asyncio.Runner().run
        self.graphs: dict[str, Any] = {}

    def graph(self, user: str) -> Any:
        if user in self.closed:
            raise RuntimeError(f"this graph was closed: run with --parallel {MOST_GRAPHS // 2} or less")
        self.graphs[user] = self.graphs.pop(user, None) or self.open()
        if len(self.graphs) > MOST_GRAPHS:
            oldest = next(iter(self.graphs))
            driver = self.graphs.pop(oldest).driver
            driver.client.close()
            driver.db.close()
            self.closed.add(oldest)
        return self.graphs[user]

    def open(self) -> Any:
        options, key = self.options, os.environ.get("OPENAI_API_KEY", "none")
        llm = part("llm_client.config").LLMConfig(
            api_key=key, model=options.llm, small_model=options.llm, base_url=options.llm_url
        )
        embedder = part("embedder.openai").OpenAIEmbedderConfig(
            api_key=key,
            embedding_model=options.embedder,
            embedding_dim=options.dimensions,
            base_url=options.embedder_url,
        )
        driver = part("driver.kuzu_driver").KuzuDriver()
        # The Kuzu driver leaves out the full-text indexes that searching needs.
        for query in part("graph_queries").get_fulltext_indices(driver.provider):
            self.run(driver.execute_query(query))
        graph = part("graphiti").Graphiti(
            graph_driver=driver,
            llm_client=part("llm_client.openai_generic_client").OpenAIGenericClient(config=llm),
            embedder=part("embedder.openai").OpenAIEmbedder(embedder),
            cross_encoder=part("cross_encoder.openai_reranker_client").OpenAIRerankerClient(config=llm),
        )
        for model in graph.llm_client, graph.embedder, graph.cross_encoder:
            self.meter.watch_async(model.client)
        return graph

    def add(self, user: str, chunk: str, entry: Body) -> None:
        said = datetime.fromisoformat(entry["at"]) if entry else datetime.now(UTC)
        body = f"{entry['speaker'] or entry['source']}: {entry['text']}" if entry else chunk
        source = entry.get("source", "user")
        graph = self.graph(user)
        self.run(
            graph.add_episode(
                name="message", episode_body=body, source_description=source, reference_time=said
            )
        )

    def search(self, user: str, question: str) -> list[str]:
        def day(time: datetime | None, otherwise: str) -> str:
            return time.date().isoformat() if time else otherwise

        # Kuzu's keyword search misses a word that ends in a question mark.
        words = question.replace("?", "")
        # Its usual search, without the floor on similarity that would leave the budget unused.
        recipe = part("search.search_config_recipes").EDGE_HYBRID_SEARCH_RRF.model_copy(deep=True)
        recipe.limit, recipe.edge_config.sim_min_score = self.options.top, 0.0
        edges = self.run(self.graph(user).search_(words, config=recipe)).edges
        return [
            f"{edge.fact} (valid: {day(edge.valid_at, '?')} to {day(edge.invalid_at, 'now')})"
            for edge in edges
        ]


def main() -> None:
    options = arguments(__doc__).parse_args()
    meter = Meter(options.prices)
    serve(Graphiti(options, meter), options.port, meter)


if __name__ == "__main__":
    main()
