#!/usr/bin/env python3
"""One round trip: runs the bash script on standard input in the project, and logs it with its reply."""

import json
import os
import subprocess
import sys
from pathlib import Path

#: An agent's own shell tool cuts a reply at 30,000 characters. The log must hold only what the model saw.
LIMIT = 29_500

run = Path(__file__).resolve().parent
script = sys.stdin.read()
environment = os.environ | json.loads((run / "run.json").read_text())["environment"]
environment["PATH"] = f"{run / 'bin'}{os.pathsep}{os.environ['PATH']}"
done = subprocess.run(
    ["timeout", "500", "bash", "-c", script],
    cwd=run / "project",
    env=environment,
    stdin=subprocess.DEVNULL,
    stdout=subprocess.PIPE,
    stderr=subprocess.STDOUT,
    check=False,
)
reply = done.stdout.decode(errors="replace")
if len(reply) > LIMIT:
    reply = f"{reply[:LIMIT]}\n[{len(reply) - LIMIT} more characters were cut]\n"
if done.returncode:
    reply += f"[exit status {done.returncode}]\n"
with (run / "log.jsonl").open("a") as log:
    print(json.dumps({"argument": script, "reply": reply}), file=log)
print(reply, end="")
