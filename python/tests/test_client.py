import asyncio
import inspect
import json
import socket
from datetime import date, datetime, timedelta, timezone

import pytest

from sagwan import AsyncClient, Client, SagwanError, types


class Awaited:
    """Lets one test drive the asynchronous client as it does the blocking one."""

    def __init__(self, client, runner):
        self.client, self.runner = client, runner

    def __getattr__(self, name):
        async def call(*args, **kwargs):
            result = getattr(self.client, name)(*args, **kwargs)
            return [item async for item in result] if inspect.isasyncgen(result) else await result

        return lambda *args, **kwargs: self.runner.run(call(*args, **kwargs))


@pytest.fixture(params=["blocking", "asynchronous"])
def connect(request, server):
    opened = []
    with asyncio.Runner() as runner:

        def connect(url=server["url"], key=server["key"], space=request.node.name):
            blocking = request.param == "blocking"
            client = (Client if blocking else AsyncClient)(url, key, space=space)
            opened.append(client if blocking else Awaited(client, runner))
            return opened[-1]

        yield connect
        for client in opened:
            client.close()


def shaped(value, shape):
    assert shape.__required_keys__ <= value.keys()
    return value


def test_an_entry_is_added_recalled_corrected_and_forgotten(connect):
    memory, text = connect(), "항상 오트밀크로 주문해.\u2028Always oat milk."
    at = datetime(2025, 7, 10, 9, 30, tzinfo=timezone(timedelta(hours=9)))
    added = shaped(memory.add(text, at=at, key="m1", speaker=None, meta={"n": None}), types.Added)
    assert memory.add(text, at=at, key="m1") == {"id": added["id"], "new": False}
    (entry,) = shaped(memory.recall("milk", max_chars=500), types.Recall)["entries"]
    assert (shaped(entry, types.Entry)["text"], entry["at"], entry["meta"]) == (
        text,
        at.isoformat(),
        {"n": None},
    )
    assert memory.recall("milk", now=date(2025, 7, 1))["entries"] == []
    assert memory.rules(wrap=True)["context"].startswith("<sagwan-recall>")
    assert shaped(memory.search("oat milk")[0], types.Found)["id"] == added["id"]
    assert [record["text"] for record in memory.export()] == [text]

    memory.correct(added["id"], "Always soy milk.")
    assert memory.show(added["id"])["versions"]
    assert shaped(memory.forget(added["id"]), types.Forgotten)["forgotten"] == 2
    assert shaped(memory.stats(), types.Stats)["entries"] == 0


def test_a_claim_from_outside_waits_in_review(connect):
    memory = connect()
    own = shaped(memory.claim("Mina", "home", "Mapo", since=date(2025, 1, 6)), types.Claim)
    forged = memory.claim("Mina", "home", "Busan", source="external")
    assert [claim["id"] for claim in memory.review()] == [forged["id"]]
    assert memory.reject(forged["id"])["status"] == "rejected"
    (fact,) = shaped(memory.facts("Mina", on=date(2025, 2, 1)), types.Facts)["facts"]
    assert (shaped(fact, types.Fact)["value"], fact["from"]) == ("Mapo", "2025-01-06")
    assert memory.retract(own["id"])["status"] == "retracted"
    plan = memory.claim("Mina", "job", "potter", verb="plan", source="tool")
    assert memory.accept(plan["id"])["status"] == "accepted"
    assert shaped(memory.facts()["plans"][0], types.Plan)["value"] == "potter"


def test_an_import_is_paged_through_and_undone(connect, home):
    memory, file = connect(), home / "history.jsonl"
    lines = ({"text": f"Line {n}", "at": f"2025-01-0{1 + n % 2}"} for n in range(1100))
    file.write_text("\n".join(map(json.dumps, lines)))
    report = shaped(memory.import_file(file), types.Imported)
    assert len({entry["id"] for entry in memory.entries()}) == len(list(memory.export())) == 1100
    assert len(list(memory.entries(from_=date(2025, 1, 2)))) == 550
    assert shaped(memory.undo_import(report["batch"]), types.Undone)["removed"] == 1100


def test_any_name_is_a_space_of_its_own(connect, request):
    names = [f"{name}{request.node.name}" for name in ["a/../", "보라 &?#%2F+", ""]]
    for name in names:
        connect(space=name).add(name)
    assert [[entry["text"] for entry in connect(space=name).entries()] for name in names] == [
        [n] for n in names
    ]


def test_a_missing_selection_never_means_everything(connect):
    memory = connect()
    memory.add("Keep me.", session="s")
    for selection in [{}, {"text": ""}, {"sesion": "s"}, {"session": "s", "text": None}]:
        with pytest.raises((SagwanError, ValueError)):
            memory.forget(**selection)
    assert memory.forget_all()["forgotten"] == 1


def test_a_failure_has_its_code_and_names_its_cause(connect, server, api):
    api.replies.append(502)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for call, expected in [
            (lambda: connect().add("x", at="someday"), ("invalid", 400, "at")),
            (lambda: list(connect(key="wrong").export()), ("unauthorized", 401, None)),
            (lambda: connect(key=server["agent_key"]).add("x", source="user"), ("forbidden", 403, None)),
            (lambda: connect(api.url).add("x"), ("unavailable", 502, None)),
            (
                lambda: connect(f"http://127.0.0.1:{unheard.getsockname()[1]}").stats(),
                ("unavailable", None, None),
            ),
        ]:
            with pytest.raises(SagwanError) as raised:
                call()
            assert (raised.value.code, raised.value.status, raised.value.field) == expected


def test_a_failure_has_a_reason_that_is_finer_than_its_code(connect, server):
    with pytest.raises(SagwanError) as raised:
        connect(key=server["agent_key"]).add("x", source="user")
    assert (raised.value.code, raised.value.reason) == ("forbidden", "above_ceiling")


def test_a_proxy_is_not_used_for_this_machine(connect, api, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", api.url)
    assert connect().add("Private.")["new"]
    assert api.requests == []
