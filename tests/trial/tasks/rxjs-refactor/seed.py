import json
from pathlib import Path

from support import write

# The published settings refer to folders that are not published.
for settings in Path("src").glob("tsconfig.*.json"):
    settings.unlink()
options = {
    "strict": True,
    "noImplicitReturns": True,
    "noEmit": True,
    "skipLibCheck": True,
    "moduleResolution": "node",
    "target": "es2020",
    "lib": ["esnext", "dom"],
    "types": [],
}
write("tsconfig.json", json.dumps({"compilerOptions": options, "include": ["src"]}, indent=2) + "\n")
