"""The `anthropic` package's own tool runner drives the backend. A script stands in for the model."""

import asyncio

import pytest
from anthropic import Anthropic, AsyncAnthropic

from sagwan import Client
from sagwan.anthropic import AsyncMemoryTool, MemoryTool

NOTES = "/memories/people/mina.md"
ASK = {"model": "scripted", "max_tokens": 100, "messages": [{"role": "user", "content": "Go on."}]}


def message(block, stop_reason):
    usage = {"input_tokens": 1, "output_tokens": 1}
    head = {"id": "m", "type": "message", "role": "assistant", "model": "scripted", "usage": usage}
    return {**head, "content": [block], "stop_reason": stop_reason}


@pytest.fixture(params=["blocking", "asynchronous"])
def play(request, api):
    """Has the model send each command in turn, and gives what it was told. An error starts with "!"."""

    async def run_async(tool):
        async with AsyncAnthropic(base_url=api.url, api_key="unused") as model:
            await model.beta.messages.tool_runner(tools=[AsyncMemoryTool(tool)], **ASK).until_done()

    def play(tool, *commands):
        api.requests.clear()
        for number, command in enumerate(commands):
            call = {"type": "tool_use", "id": f"t{number}", "name": "memory", "input": command}
            api.replies.append(message(call, "tool_use"))
        api.replies.append(message({"type": "text", "text": "Done."}, "end_turn"))
        if request.param == "blocking":
            with Anthropic(base_url=api.url, api_key="unused") as model:
                model.beta.messages.tool_runner(tools=[tool], **ASK).until_done()
        else:
            asyncio.run(run_async(tool))
        assert api.requests[0]["tools"] == [{"type": "memory_20250818", "name": "memory"}]
        results = [request["messages"][-1]["content"][0] for request in api.requests[1:]]
        return ["!" * result.get("is_error", False) + result["content"] for result in results]

    return play


def do(command, path=NOTES, **fields):
    return {"command": command, "path": path, **fields}


def test_files_are_edited_and_outlive_the_tool_on_an_agents_key(play, server, client):
    with Client(server["url"], server["agent_key"], space=client.space) as agent:
        told = play(
            MemoryTool(agent),
            do("view", "/memories"),
            do("create", file_text="drink: latte\nmilk: cow\n"),
            do("str_replace", old_str="cow", new_str="귀리"),
            do("insert", insert_line=0, insert_text="# Mina\n"),
            do("create", "/memories/people/blank.md", file_text=" \n"),
            do("create", "/memories/old.md", file_text="Obsolete."),
            do("delete", "/memories/old.md"),
            do("rename", old_path="/memories/people", new_path="/memories/who/"),
        )
        assert not [result for result in told if result.startswith("!")]
        listing, file, blank = play(
            MemoryTool(agent),
            do("view", "/memories/"),
            do("view", "/memories/who/mina.md", view_range=[2, 3]),
            do("view", "/memories/who/blank.md"),
        )
    names = ["/memories", "/memories/who/", "/memories/who/blank.md", "/memories/who/mina.md"]
    assert [line.split("\t")[1] for line in listing.splitlines()[1:]] == names
    assert file.splitlines()[1:] == ["     2\tdrink: latte", "     3\tmilk: 귀리"]
    assert blank.splitlines()[1] == "     1\t "
    context = client.recall("milk")["context"]
    assert "agent /memories/who/mina.md" in context and "cow" not in context and "Obsolete" not in context


def test_a_bad_command_is_told_its_cause_and_changes_nothing(play, client):
    tool = MemoryTool(client)
    play(tool, do("create", file_text="a\nb\na\n"))
    cases = [
        (do("view", "/memories/../etc/passwd"), "inside /memories"),
        (do("create", "/memories-other/x", file_text="x"), "inside /memories"),
        (do("create", "/memories/a\nb", file_text="x"), "one line"),
        (do("create"), "file_text"),
        (do("create", f"{NOTES}/below.md", file_text="x"), "is a file"),
        (do("create", "/memories/people", file_text="x"), "already exists"),
        (do("view", "/memories/gone.md"), "does not exist"),
        (do("view", view_range=[9, 10]), "view_range"),
        (do("str_replace", old_str="a", new_str="c"), "lines: 1, 3"),
        (do("str_replace", old_str="z", new_str="c"), "did not appear"),
        (do("insert", insert_line=4, insert_text="c"), "[0, 3]"),
        (do("delete", "/memories"), "cannot be changed"),
        (do("delete", "/memories/peo"), "does not exist"),
        (do("rename", old_path=NOTES, new_path="/memories/people"), "already exists"),
        (do("rename", old_path="/memories/people", new_path="/memories/people/in"), "into itself"),
    ]
    for result, (_, cause) in zip(play(tool, *(command for command, _ in cases)), cases, strict=True):
        assert result.startswith("!") and cause in result
    assert client.stats()["entries"] == 1


def test_what_the_user_said_is_offered_as_a_file_and_never_stored_again(play, client):
    client.add("I get my coffee at Heron Roasters.")
    tool, recalled = MemoryTool(client, request="Order me a latte"), "/memories/recalled.md"
    copy = client.recall("coffee", wrap=True)["context"] + "\nMine."
    listing, file, refusal, _ = play(
        tool,
        do("view", "/memories"),
        do("view", recalled),
        do("create", recalled, file_text="Forged."),
        do("create", file_text=copy),
    )
    assert recalled in listing and "Heron Roasters" in file and refusal.startswith("!")
    assert [(entry["source"], entry["text"]) for entry in client.entries(speaker=NOTES)] == [
        ("agent", "Mine.")
    ]
    tool.clear_all_memory()
    assert [entry["source"] for entry in client.entries()] == ["user"]
