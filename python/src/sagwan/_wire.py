"""How a call becomes a request, and a response its result or an error."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any, TypeVar, cast

import httpx2

from sagwan._calls import Call
from sagwan.errors import SagwanError

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:7345"
LOOPBACK = ("127.0.0.1", "::1", "localhost")


def connection(url: str | None, key: str | None, timeout: float | None) -> dict[str, Any]:
    """The arguments of an httpx2 client."""
    base = httpx2.URL(url or os.environ.get("SAGWAN_URL") or DEFAULT_URL)
    if base.scheme not in ("http", "https") or not base.host:
        raise ValueError(f"the server's address must be a URL such as {DEFAULT_URL}")
    key = (key or os.environ.get("SAGWAN_KEY", "")).strip()
    return {
        "base_url": base,
        "headers": {"Authorization": f"Bearer {key}"} if key else {},
        "timeout": timeout,
        # What is meant for this machine does not go through a proxy.
        "trust_env": base.host not in LOOPBACK,
    }


def request(call: Call[object], space: str) -> dict[str, Any]:
    """The arguments of an httpx2 request, but for an upload's content."""
    query = {
        name: _written(value) if isinstance(value, date) else value for name, value in call.query.items()
    }
    arguments: dict[str, Any] = {
        "method": call.method,
        # In a path, a name such as ".." would be rewritten.
        "url": f"api/spaces/-/{call.path}",
        "params": {"space": space} | {name: value for name, value in query.items() if value is not None},
    }
    if call.body is not None:
        body = {name: value for name, value in call.body.items() if value is not None}
        arguments["content"] = json.dumps(body, default=_written, allow_nan=False)
        arguments["headers"] = {"Content-Type": "application/json"}
    elif call.upload is not None:
        arguments["headers"] = {"Content-Type": "application/octet-stream"}
    return arguments


def content(upload: object) -> dict[str, Any]:
    return {} if upload is None else {"content": upload}


def result(call: Call[T], response: httpx2.Response) -> T:
    if not response.is_success:
        raise failure(response)
    try:
        reply = response.json()
    except ValueError:
        raise failure(response) from None
    return cast(T, reply[call.part] if call.part else reply)


def failure(response: httpx2.Response) -> SagwanError:
    status, wait = response.status_code, response.headers.get("Retry-After", "")
    retry_after = int(wait) if wait.isdecimal() else None
    try:
        error = response.json()["error"]
        message, code = error["message"], error["code"]
    except (ValueError, LookupError, TypeError):
        message = f"the answer (HTTP {status}) is not Sagwan's: check the URL"
        return SagwanError(message, status=status, retry_after=retry_after)
    return SagwanError(message, code, status, error.get("field"), retry_after, error.get("reason"))


@contextmanager
def reaching(url: httpx2.URL) -> Iterator[None]:
    """Turns a failure of the connection into the package's error."""
    try:
        yield
    except httpx2.TransportError as error:
        cause = str(error) or type(error).__name__
        message = f"no answer from {url.netloc.decode()} ({cause}): is `sagwan serve` running there?"
        raise SagwanError(message) from error


def _written(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
