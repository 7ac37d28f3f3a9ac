"""The adapter, with a scripted model and `sagwan mcp` on another store standing in for the benchmark's apps."""

from types import SimpleNamespace

import pytest
from conftest import BINARY, environment, sagwan, stored

from sagwan.dolphinbench import Adapter

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 400}}


def reply(*calls):
    calls = [{"id": name, "function": {"name": name, "arguments": arguments}} for name, arguments in calls]
    return {
        "choices": [{"message": {"content": None if calls else "Done.", "tool_calls": calls}}],
        "usage": USAGE,
    }


def interaction(home, phase, time, message, persona="alex"):
    apps = {"command": str(BINARY), "args": ["mcp", f"--store={home}/apps"], "env": environment(home)}
    fields = {"persona": persona, "phase": phase, "interaction_id": "000001", "apps": apps}
    return SimpleNamespace(
        **fields, message=message, narrative_time=time, dated_message=f"[{time}] {message}"
    )


def test_history_is_ingested_frozen_and_recalled_for_a_test(home, api):
    options = {
        "model": "m",
        "base_url": api.url,
        "input_price": 2,
        "cached_input_price": 1,
        "output_price": 10,
    }
    adapter = Adapter(options, home)
    assert adapter.identity()["sagwan"].startswith("sagwan ")
    api.replies += [429, reply(), reply()]
    adapter.run_interaction(interaction(home, "ingestion", "2026-03-04T15:00:00+00:00", "I buy from Heron."))
    adapter.run_interaction(
        interaction(home, "ingestion", "2026-03-04T15:00:00+00:00", "I like Crane.", "riley")
    )
    checkpoint = adapter.freeze("alex")

    calls = [
        ("recall_memory", '{"request": "coffee"}'),
        ("remember", '{"text": "Ordered."}'),
        ("facts", "{bad"),
    ]
    api.replies += [reply(*calls), reply()]
    request = interaction(home, "tests", "2026-03-04", "Order a latte.")
    system, user, asked, recalled, _, refused, final = adapter.run_interaction(request).messages
    assert (
        "Heron" in system["content"] and "Crane" not in system["content"] and "Heron" in recalled["content"]
    )
    assert user == {"role": "user", "content": request.dated_message}
    assert asked["tool_calls"][1] == {"id": "remember", "name": "remember", "arguments": {"text": "Ordered."}}
    assert refused["content"].startswith("Error")
    assert final == {"role": "assistant", "content": "Done.", "usage": USAGE}
    assert stored(f"--store={home}/apps") == [("agent", "Ordered.")]
    assert "tool_calls" not in api.requests[-1]["messages"][-1]

    restarted = Adapter(options, home)
    assert restarted.total_cost_usd("tests") == pytest.approx(2 * (600 * 2 + 400 * 1 + 100 * 10) / 1e6)
    restarted.verify_checkpoint("alex", checkpoint)
    sagwan("add", "Slipped in.", f"--store={home}/sagwan/store", "--space=alex")
    with pytest.raises(ValueError, match="has changed"):
        restarted.verify_checkpoint("alex", checkpoint)


def test_a_model_that_never_stops_calling_is_ended_with_an_answer(home, api):
    options = {"model": "m", "base_url": api.url, "input_price": 0, "output_price": 0, "max_steps": 2}
    api.replies += [reply(("facts", "{}"))] * 2
    record = Adapter(options, home).run_interaction(interaction(home, "tests", "2026-03-04", "Go."))
    assert api.requests[-1]["tool_choice"] == "none" and "tool_calls" not in record.messages[-1]
