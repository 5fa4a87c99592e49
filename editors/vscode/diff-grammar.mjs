// The TextMate grammar of stet's diffs: each hunk takes the colours of the file that its title names.

/** The extensions of each grammar's files. A grammar that is not installed is passed over. */
const SCOPES = {
  "source.c": "c",
  "source.cpp": "h|cc|cpp|cxx|hh|hpp|hxx",
  "source.cs": "cs",
  "source.css": "css",
  "source.css.scss": "scss",
  "source.dart": "dart",
  "source.elixir": "ex|exs",
  "source.go": "go",
  "source.hcl": "hcl|tf",
  "source.java": "java",
  "source.js": "js|cjs|mjs|jsx",
  "source.json.comments": "json|jsonc",
  "source.julia": "jl",
  "source.kotlin": "kt|kts",
  "source.lua": "lua",
  "source.perl": "pl|pm",
  "source.php": "php",
  "source.powershell": "ps1|psm1",
  "source.python": "py|pyi",
  "source.r": "r|R",
  "source.ruby": "rb",
  "source.rust": "rs",
  "source.scala": "scala",
  "source.shell": "sh|bash|zsh",
  "source.sql": "sql",
  "source.swift": "swift",
  "source.toml": "toml",
  "source.ts": "ts|cts|mts",
  "source.tsx": "tsx",
  "source.yaml": "yaml|yml",
  "source.zig": "zig",
  "text.html.derivative": "html|htm|vue|svelte",
  "text.html.markdown": "md",
  "text.xml": "xml|svg",
};

const title = { 0: { name: "markup.heading.stet-diff" } };
const hunks = Object.entries(SCOPES).map(([include, extensions]) => ({
  begin: `^@@ [^:]*\\.(?:${extensions}):.*$`,
  beginCaptures: title,
  while: "^[-+ ]",
  patterns: [{ include }],
}));

export default { scopeName: "source.stet-diff", patterns: [...hunks, { match: "^@@ .*$", captures: title }] };
