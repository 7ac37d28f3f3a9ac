"""Mem0's own clients, with nothing changed but the host and the key."""

import asyncio

import pytest
from mem0 import AsyncMemoryClient, MemoryClient
from mem0.exceptions import AuthenticationError, MemoryNotFoundError, RateLimitError, ValidationError

MINA = {"user_id": "mina"}


@pytest.fixture
def client(server):
    return MemoryClient(api_key=server.key, host=server.url)


def texts(reply):
    return [memory["memory"] for memory in reply["results"]]


def test_a_memory_is_added_found_updated_and_deleted(client, sagwan):
    turns = [
        {"role": "user", "content": "I am allergic to walnuts"},
        {"role": "assistant", "content": "Noted."},
    ]
    added = client.add(turns, user_id="mina", metadata={"topic": "health"}, timestamp=1_750_000_000)
    memory_id = added["results"][0]["id"]
    assert client.client.get(f"/v1/event/{added['event_id']}/").json()["status"] == "SUCCEEDED"

    best = client.search("What am I allergic to?", filters=MINA, top_k=1)["results"][0]
    assert 0 < best.pop("score") <= 1
    assert best == client.get(memory_id)
    assert (best["metadata"], best["created_at"]) == ({"topic": "health"}, "2025-06-15T15:06:40.000000+00:00")

    client.update(memory_id, text="I am allergic to pecans")
    updated = client.update(memory_id, metadata={"severe": True})
    assert (updated["id"], updated["created_at"]) == (memory_id, best["created_at"])
    assert updated["metadata"] == {"topic": "health", "severe": True}
    assert texts(client.get_all(filters=MINA)) == ["I am allergic to pecans", "Noted."]
    history = client.history(memory_id)
    assert [event["event"] for event in history] == ["ADD", "UPDATE", "UPDATE"]
    assert history[1]["old_memory"] == "I am allergic to walnuts"

    client.delete(memory_id, delete_linked=True)
    with pytest.raises(MemoryNotFoundError):
        client.get(memory_id)
    assert [entry["text"] for entry in sagwan.json("--space", "mina", "list")["entries"]] == ["Noted."]


def test_filters_select_and_pages_cover_everything(client):
    for day in range(5):
        when = 1_735_732_800 + day * 86_400
        client.add(f"run {day}", filters=MINA, run_id=f"r{day % 2}", metadata={"km": day}, timestamp=when)
    client.add("run bora", user_id="bora")

    pages = [client.get_all(filters=MINA, page=page, page_size=2) for page in (1, 2, 3)]
    assert [text for page in pages for text in texts(page)] == [f"run {day}" for day in (4, 3, 2, 1, 0)]
    assert [(page["count"], page["next"] is None) for page in pages] == [(5, False), (5, False), (5, True)]
    for filters, expected in [
        ({"AND": [MINA, {"run_id": "r1"}]}, {"run 1", "run 3"}),
        ({"AND": [MINA, {"created_at": {"gte": "2025-01-04"}}, {"metadata": {"km": {"ne": 4}}}]}, {"run 3"}),
        ({"OR": [{"user_id": "bora"}, {**MINA, "metadata": {"km": 0}}]}, {"run bora", "run 0"}),
        ({"user_id": "*", "NOT": [{"run_id": "*"}]}, {"run bora"}),
    ]:
        assert set(texts(client.get_all(filters=filters))) == expected
        assert set(texts(client.search("run", filters=filters))) == expected
    with pytest.raises(ValidationError, match="colour"):
        client.get_all(filters={**MINA, "colour": "red"})


def test_deletions_take_only_what_they_name(client):
    ids = {user: client.add(user, user_id=user)["results"][0]["id"] for user in ("a", "b", "c", "d", "e")}
    for unreadable in ({}, {"filters": {"user": "a"}}, {"filters": {"user_id": None}}, {"user_id": "*"}):
        with pytest.raises(ValidationError):
            client.delete_all(**unreadable)
    client.delete_all(user_id="a")
    client.delete_all(filters={"user_id": "b"})
    client.delete_users(user_id="c")
    client.batch_delete([{"memory_id": ids["d"]}])
    client.batch_update([{"memory_id": ids["e"], "text": "left"}])
    assert texts(client.get_all(filters={"user_id": "*"})) == ["left"]


def test_a_run_or_an_agent_is_deleted_from_every_user(client):
    for user, run, agent in [("a", "r1", None), ("b", "r1", None), ("b", "r2", "bot"), ("b", "r2", None)]:
        client.add(f"{user} {run} {agent}", user_id=user, run_id=run, agent_id=agent)
    assert texts(client.get_all(filters={"run_id": "r1"})) == ["b r1 None", "a r1 None"]
    client.delete_all(run_id="r1")
    client.delete_users(agent_id="bot")
    assert texts(client.get_all(filters={"user_id": "*"})) == ["b r2 None"]


def test_options_are_obeyed_or_refused_by_name(client):
    with pytest.raises(ValidationError, match="custom_instructions"):
        client.add("I live at 4 Elm Row", user_id="mina", custom_instructions="Keep no addresses")
    client.add("I row on Sundays", user_id="mina", infer=True)
    found = client.search("row", filters=MINA, fields=["memory"], rerank=True, latest_only=True)
    assert [set(memory) for memory in found["results"]] == [{"id", "memory", "source", "score"}]


def test_refusals_arrive_as_the_clients_own_errors(server, sagwan):
    with pytest.raises(ValueError, match="wrong or was revoked"):
        MemoryClient(api_key="wrong", host=server.url)
    key = sagwan.json("keys", "create", "--only-space", "mina", "--per-minute", "2")["key"]
    limited = MemoryClient(api_key=key, host=server.url)
    with pytest.raises(AuthenticationError):
        limited.add("hello", user_id="bora")
    with pytest.raises(RateLimitError):
        limited.get_all(filters=MINA)


def test_the_async_client_works_too(server):
    async def converse():
        async with AsyncMemoryClient(api_key=server.key, host=server.url) as client:
            await client.add("주간 회의를 옮겼다", user_id="민아")
            return await client.search("회의", filters={"user_id": "민아"})

    assert texts(asyncio.run(converse())) == ["주간 회의를 옮겼다"]
