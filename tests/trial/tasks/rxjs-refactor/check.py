import re
import subprocess
import tempfile
from pathlib import Path

from support import output

for path in Path("src").rglob("*.ts"):
    assert path.stem not in ("executeSchedule", "isScheduler"), path
    assert not re.search(r"\bexecuteSchedule\b", re.sub(r"(?s:/\*.*?\*/)|//.*", "", path.read_text())), path

with tempfile.TemporaryDirectory() as start:
    output("git", "archive", f"--output={start}/start.tar", "start", "src")
    output("tar", "-xf", f"{start}/start.tar", "-C", start)
    output("node", str(Path(__file__).with_name("behaviour.cjs")), start)

# One variable is unused as published.
command = ["node", "node_modules/typescript/bin/tsc", "--noUnusedLocals"]
complaints = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
assert all("'starts' is declared" in line for line in complaints), complaints
