"""A reader's terminal: runs the manual's commands one after another, in a scratch home."""

import os
import re
import select
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

# The only programs on the PATH besides `sagwan`, so that a new example cannot install or build anything.
PROGRAMS = "awk cat chmod cp curl cut echo env git grep head jq ls mkdir mv psql rm sed sort tail touch wc"
# What a model's download needs from the caller's environment.
INHERITED = re.compile(r"HF_.*|SSL_CERT_.*|(?i:https_proxy)")
SECONDS_FOR_A_COMMAND = 600


class Shell:
    def __init__(self, root: Path, binary: Path, models: Path, cleanup: ExitStack) -> None:
        self.root, self._cleanup = root, cleanup
        self.home, self.folder, programs = root / "home", root / "home/project", root / "bin"
        self.folder.mkdir(parents=True)
        programs.mkdir()
        (programs / "sagwan").symlink_to(binary)
        for name in PROGRAMS.split():
            if found := shutil.which(name):
                (programs / name).symlink_to(found)
        (self.home / ".curlrc").write_text("fail-with-body\nsilent\nshow-error\n")
        self.env = {name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)}
        self.env |= {"HOME": str(self.home), "PATH": str(programs), "TZ": "UTC", "LANG": "C.UTF-8"}
        self.env["SAGWAN_MODEL_DIR"] = str(models)
        # Patterns in the manual, such as a server's address, and what stands for each here.
        self.stand_ins = {r"(?<![\w/.~$}])/(?=(backups|etc|mnt|srv|tmp|var)/)": f"{root}/"}

    def write(self, name: str, text: str) -> None:
        file = self.home / name[2:] if name.startswith("~/") else self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def localise(self, text: str) -> str:
        """`text` with the stand-ins. Fails if it still names a server or a file that is not the test's own."""
        for pattern, stand_in in self.stand_ins.items():
            text = re.sub(pattern, stand_in, text)
        for host in re.findall(r"://(?:[^/@\s]*@)?([^/\s'\"?#]+)", text):
            assert set(host.split(",")) <= set(self.stand_ins.values()), f"{host} needs a stand-in: {text}"
        for path in re.findall(r"(?<![^\s=>@'\"])/\w[^\s'\"]*", text):
            assert path == "/dev/null" or Path(path).is_relative_to(self.root), (
                f"{path} needs a stand-in: {text}"
            )
        return text

    def run(self, command: str) -> subprocess.CompletedProcess[str]:
        """Runs a command that must succeed, and says yes if it asks. Its variables and folder stay for the next."""
        state = self.root / "state"
        script = f"set -aeo pipefail\n{self.localise(command)}\nenv -0 > '{state}'"
        keyboard, terminal = os.openpty()
        with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
            keys.write(b"y\n\x04")
            done = subprocess.run(
                _bash(script),
                cwd=self.folder,
                env=self.env,
                stdin=stdin,
                capture_output=True,
                text=True,
                timeout=SECONDS_FOR_A_COMMAND,
                check=False,
            )
        assert done.returncode == 0, f"$ {command}\n{done.stdout}{done.stderr}"
        self.env = dict(pair.split("=", 1) for pair in state.read_text().split("\0") if pair)
        self.folder = Path(self.env["PWD"])
        return done

    def serve(self, command: str) -> None:
        """Starts `sagwan serve` on a free port, which from then on stands for the one that it would have had."""
        command = re.sub(r"\s*&?\s*(#.*)?$", "", command)
        default = self.run("sagwan serve --help").stdout
        listen = re.search(r"--listen[ =]\S*:(\d+)", command) or re.search(r"default:\s+\S*:(\d+)", default)
        assert listen
        command = re.sub(r"--listen[ =]\S+", "", self.localise(command))
        server = subprocess.Popen(
            _bash(f"exec env {command} --listen 127.0.0.1:0"),
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._cleanup.enter_context(server)
        self._cleanup.callback(server.terminate)
        assert server.stdout and select.select([server.stdout], [], [], SECONDS_FOR_A_COMMAND)[0]
        address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())
        assert address, f"no server was started by {command}"
        self.stand_ins[rf"(127\.0\.0\.1|localhost):{listen[1]}\b"] = address[0]


def _bash(script: str) -> list[str]:
    return [shutil.which("bash") or "bash", "-c", script]
