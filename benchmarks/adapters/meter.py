"""What a memory spends through its OpenAI clients."""

from typing import Any, NamedTuple

MILLION = 1_000_000


class Prices(NamedTuple):
    """In dollars for a million tokens."""

    input: float
    cached_input: float
    output: float
    embedding: float


class Meter:
    def __init__(self, prices: list[float] | None) -> None:
        self.prices = Prices(*prices) if prices else None
        self.usd: float | None = 0.0

    def watch(self, client: Any) -> None:
        """Counts the chat and embedding calls of an `OpenAI` client."""
        for route in client.chat.completions, client.embeddings:

            def create(*given: Any, call: Any = route.create, **named: Any) -> Any:
                return self.count(call(*given, **named))

            route.create = create

    def watch_async(self, client: Any) -> None:
        """The same for an `AsyncOpenAI` client."""
        for route in client.chat.completions, client.embeddings:

            async def create(*given: Any, call: Any = route.create, **named: Any) -> Any:
                return self.count(await call(*given, **named))

            route.create = create

    def count(self, reply: Any) -> Any:
        usage, prices = reply.usage, self.prices
        if usage is None or prices is None or self.usd is None:
            self.usd = None
        elif hasattr(reply, "choices"):
            cached = getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0
            read = (usage.prompt_tokens - cached) * prices.input + cached * prices.cached_input
            self.usd += (read + usage.completion_tokens * prices.output) / MILLION
        else:
            self.usd += usage.prompt_tokens * prices.embedding / MILLION
        return reply

    def take(self) -> float | None:
        """The dollars spent since the last time, or None if they are not known."""
        usd, self.usd = self.usd, 0.0
        return usd if self.prices else None
