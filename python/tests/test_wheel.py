import json
import os
import subprocess
import sys

from conftest import ROOT, sagwan

PROGRAM = """
import sagwan, sagwan.anthropic, sagwan.dolphinbench, sagwan.hermes
with sagwan.Client() as memory:
    memory.add("I row on Sundays.")
    context: str = memory.recall("When do I row?", max_chars=200)["context"]
print(sagwan.__file__, sagwan.hermes.SagwanProvider().is_available(), context)
"""


def python(*arguments, **variables):
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | variables, capture_output=True, check=False, text=True
    )


def test_the_wheel_works_and_is_typed_outside_the_checkout(home, server):
    built = python("-m", "build", "--no-isolation", "--outdir", home / "dist", ROOT / "python")
    assert built.returncode == 0, built.stdout + built.stderr
    (wheel,) = home.glob("dist/*.whl")
    assert sagwan("--version").split()[1] == wheel.name.split("-")[1]
    site = home / "site"
    assert python("-m", "pip", "install", "--no-index", "--no-deps", "--target", site, wheel).returncode == 0

    place = {"PYTHONPATH": str(site), "SAGWAN_URL": server["url"], "SAGWAN_KEY": server["key"]}
    used = python("-c", PROGRAM, **place)
    assert used.stdout.startswith(f"{site}/sagwan/__init__.py True"), used.stderr
    assert "I row on Sundays." in used.stdout

    misuse = 'import sagwan\nsagwan.Client().recall("x", max_chars="many")\nn: int = sagwan.Client().add("x")["id"]'
    checked = python("-m", "mypy", "--strict", "--output=json", "-c", misuse, **place)
    assert [json.loads(line)["code"] for line in checked.stdout.splitlines()] == ["arg-type", "assignment"]
