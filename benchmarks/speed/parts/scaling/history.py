"""Jobs that grow with a space's entries."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ... import text
from ...bench import KEYWORDS, MODEL, Store
from ...server import serving
from .axis import Axis, Job, Sample, copy_of, load, of_process, of_request

SENTENCES_IN_AN_OUTPUT = 40
RULE = "The staging database listens on port 7431."
PROMPT = "Which port does the staging database listen on?"


def _tool_output(kilobytes: int) -> Iterator[dict[str, str]]:
    chance, written = random.Random(0), 0
    while written < kilobytes * 1000:
        lines = (f"{number}: {text.sentence(chance)}" for number in range(SENTENCES_IN_AN_OUTPUT))
        output = "\n".join(lines)
        written += len(output)
        yield {"text": output, "source": "tool", "at": "2025-01-02T00:00:00Z"}


def _coding_history(store: Store, kilobytes: int) -> str:
    """Tool output, a line of the user's and a claim of the agent's. Gives the id of an entry to forget."""
    secret = json.loads(store.command("add", "The locker word is plumquartz.").run()[1])["id"]
    store.command("add", RULE).run()
    load(store, _tool_output(kilobytes))
    store.command("fact", "set", "Mina", "editor", "Helix", "--source", "agent").run()
    return str(secret)


def _forget(store: Store, kilobytes: int) -> Job:
    secret = _coding_history(store, kilobytes)
    return lambda: of_process(copy_of(store).command("forget", secret))


def _prompt_after_forget(model: str, store: Store, kilobytes: int) -> Job:
    secret = _coding_history(store, kilobytes)
    # This downloads and prepares the model, so that no timing does.
    store.under(model).command("recall", PROMPT).run()
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "new", "prompt": PROMPT}

    def job() -> Sample:
        copy = copy_of(store).under(model)
        copy.command("forget", secret).run()
        hook = copy.command("hook", "claude-code", "--deadline=50")
        arguments = [argument for argument in hook.arguments if argument != "--json"]
        return of_process(replace(hook, arguments=arguments, stdin=json.dumps(event).encode()), RULE)

    return job


def _recall_after_claim(store: Store, kilobytes: int) -> Job:
    _coding_history(store, kilobytes)
    return lambda: of_process(store.command("recall", PROMPT), RULE)


def _edit(store: Store, edits: int) -> None:
    with serving(store) as server:
        client = server.client()
        last = client.post("default", "entries", text="The heron count is 0")["id"]
        for number in range(1, edits + 1):
            last = client.post("default", "entries", text=f"The heron count is {number}", replaces=last)["id"]
        client.connection.close()


def _get_all(store: Store, edits: int) -> Job:
    _edit(store, edits)
    return lambda: of_request(
        store, lambda client: client.call("GET", "/memories?user_id=default"), f"is {edits}"
    )


def _forget_edits(store: Store, edits: int) -> Job:
    _edit(store, edits)
    forgotten = f'"forgotten":{edits + 1}'
    return lambda: of_process(copy_of(store).command("forget", "--text", "heron", "--yes"), forgotten)


def _search_by_run(store: Store, entries: int) -> Job:
    load(store, (entry.record() for entry in text.history(entries)))
    store.command("add", RULE, "--session", "short").run()
    search = json.dumps({"query": PROMPT, "user_id": "default", "run_id": "short"}).encode()
    return lambda: of_request(store, lambda client: client.call("POST", "/search", search), RULE)


AXES = (
    Axis("`forget` of one entry", 2_400, "kB of tool output", _forget),
    Axis("The first prompt after it", 2_400, "kB", partial(_prompt_after_forget, KEYWORDS), most_seconds=0.5),
    Axis("The same, with the model", 2_400, "kB", partial(_prompt_after_forget, MODEL), most_seconds=0.5),
    Axis("A fresh recall, with one claim by an agent", 2_400, "kB", _recall_after_claim),
    Axis("Mem0's `get_all`", 100, "edits of one entry", _get_all),
    Axis("`forget --text`", 100, "edits of one entry", _forget_edits),
    Axis("Mem0's search by `run_id`", 2_000, "entries", _search_by_run),
)
