#!/usr/bin/env python3
"""Runs recipes from Python, through `ocw-doc driver`.

usage: client.py RECIPES [DOCUMENTS...]
"""
import json
import os
import subprocess
import sys
from typing import Any, Callable, Iterator

Hook = Callable[[Any, dict[str, Any]], Any]


def run(recipes: str, documents: list[str], hooks: dict[str, Hook]) -> Iterator[dict[str, Any]]:
    """Yields each record. A recipe may call the hooks by name."""
    command = [os.environ.get("OCW_DOC", "ocw-doc"), "driver"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as driver:
        assert driver.stdin and driver.stdout
        requests = driver.stdin

        def send(**message: Any) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=requests, flush=True)

        send(id=1, method="initialize", params={"clientName": "example", "clientVersion": "1", "protocolVersion": "1.0.0"})
        send(id=2, method="run", params={"paths": [recipes], "in": documents, "hooks": list(hooks), "events": False})
        for message in map(json.loads, driver.stdout):
            method, params = message.get("method"), message.get("params")
            if "error" in message:
                raise RuntimeError(message["error"]["message"])
            if method == "record":
                yield params["data"]
            elif method == "callout":
                call = params["request"]
                send(id=message["id"], result={"status": "ok", "output": hooks[call["name"]](call.get("input"), call["args"])})
            elif method == "finished":
                report = params.get("report", {})
                ended = [params, *report.get("files", {}).get("problems", []), *report.get("recipes", [])]
                if errors := [part["error"] for part in ended if "error" in part]:
                    raise RuntimeError("\n".join(errors))
                return


if __name__ == "__main__":
    for record in run(sys.argv[1], sys.argv[2:], {"shout": lambda value, args: str(value).upper()}):
        print(json.dumps(record))
