//! Whether a language's own parser accepts a text. None of them runs it. `tests/install/compilers` installs most.

use stet_tests::corpus::tools;
use stet_tests::{Project, Run};

/// A language, what judges it, and a command for the file `$0`. `$1` is the folder of the compilers.
const JUDGES: &[(&str, &str, &str)] = &[
    ("bash", "bash", r#"bash -O extglob -n "$0""#),
    ("cmake", "CMake", r#"(echo 'return()'; cat "$0") >unrun.cmake && "$1/bin/cmake" -P unrun.cmake"#),
    (
        "csharp",
        "Roslyn", // PowerShell brings it along.
        r#"FILE="$0" "$1/powershell/bin/pwsh" -NoProfile -Command '
            $options = [Microsoft.CodeAnalysis.CSharp.CSharpParseOptions]::Default.WithLanguageVersion("Preview")
            $tree = [Microsoft.CodeAnalysis.CSharp.CSharpSyntaxTree]::ParseText([IO.File]::ReadAllText($env:FILE), $options)
            exit [int]($null -eq $tree -or $tree.GetDiagnostics().Severity -contains "Error")'"#,
    ),
    ("css", "PostCSS", r#"node -e "require('postcss').parse(fs.readFileSync(0, 'utf8'))" <"$0""#),
    ("dart", "dart format", r#""$1/bin/dart" format --output none --language-version latest "$0""#),
    (
        "elixir",
        "Elixir",
        r#"PATH="$1/elixir/bin:$PATH" elixir --erl +fnu -e 'Code.string_to_quoted!(File.read!(hd(System.argv())))' "$0""#,
    ),
    ("go", "gofmt", r#""$1/../bin/gofmt" -e "$0""#),
    ("graphql", "graphql-js", r#"node -e "require('graphql').parse(fs.readFileSync(0, 'utf8'))" <"$0""#),
    ("hcl", "OpenTofu", r#""$1/bin/tofu" fmt - <"$0""#),
    (
        "html",
        "html-validate",
        r#""$1/npm/node_modules/.bin/html-validate" --rule close-order:2 --rule script-element:2 "$0" && node -e "
            const text = fs.readFileSync(0, 'utf8');
            for (const [, style] of text.matchAll(/<style[^>]*>(.*?)<\/style>/gs)) require('postcss').parse(style);
            for (const [, script] of text.matchAll(/<script(?: type=.(?:module|text.javascript).)?>(.*?)<\/script>/gs))
                require('@vue/compiler-sfc').babelParse(script, { sourceType: 'unambiguous' });" <"$0""#,
    ),
    ("java", "javac", r#""$1/jvm/bin/javac" -XDshould-stop.ifNoError=PARSE -XDshould-stop.ifError=PARSE "$0""#),
    ("javascript", "TypeScript", TYPESCRIPT),
    ("json", "CPython", r#"python3 -m json.tool "$0""#),
    (
        "kotlin",
        "kotlinc",
        r#"! PATH="$1/jvm/bin:$PATH" CONDA_PREFIX="$1/jvm" kotlinc "$0" \
            -Xrender-internal-diagnostic-names -Xallow-any-scripts-in-source-roots -Xuse-fir-lt=false 2>&1 | grep -F '[SYNTAX]'"#,
    ),
    ("less", "Less", r#"node -e "require('less').parse(fs.readFileSync(0, 'utf8'), { processImports: false })" <"$0""#),
    ("lua", "luac", r#""$1/bin/luac" -p "$0""#),
    ("nix", "Nix", r#"NIX_STATE_DIR="$PWD" "$1/bin/nix-instantiate" --readonly-mode --parse "$0""#),
    ("php", "PHP", r#""$1/bin/php" -l "$0""#),
    (
        "powershell",
        "PowerShell",
        r#"FILE="$0" "$1/powershell/bin/pwsh" -NoProfile -Command '
            $errors = $null
            $null = [Management.Automation.Language.Parser]::ParseFile($env:FILE, [ref]$null, [ref]$errors)
            exit [int]($errors.Count -gt 0)'"#,
    ),
    ("proto", "buf", r#""$1/npm/node_modules/.bin/buf" format "$0""#),
    ("python", "CPython", r#"python3 -m py_compile "$0""#),
    ("r", "R", r#""$1/bin/Rscript" --vanilla -e 'invisible(parse(commandArgs(TRUE)))' "$0""#),
    ("ruby", "Ruby", r#""$1/bin/ruby" -c "$0""#),
    (
        "scala",
        "Scalameta",
        r#"node -e "
            const text = fs.readFileSync(0, 'utf8'), { parseSource } = require('scalameta-parsers');
            process.exit(+['Scala3', 'Scala213', 'Sbt1'].every(dialect => parseSource(text, { dialect }).error))" <"$0""#,
    ),
    ("scss", "PostCSS", r#"node -e "require('postcss-scss').parse(fs.readFileSync(0, 'utf8'))" <"$0""#),
    (
        "solidity",
        "solc",
        r#"node -e "
            const content = fs.readFileSync(0, 'utf8').replace(/pragma solidity.*;/, '');
            const input = { language: 'Solidity', sources: { a: { content } }, settings: { stopAfter: 'parsing' } };
            const { errors = [] } = JSON.parse(require('solc').compile(JSON.stringify(input)));
            process.exit(+errors.some(it => it.severity == 'error'))" <"$0""#,
    ),
    (
        "svelte",
        "Svelte", // It closes a forgotten element itself, and warns.
        r#"node -e "
            const { warnings } = require('svelte/compiler').compile(fs.readFileSync(0, 'utf8'), { generate: false, experimental: { async: true } });
            process.exit(+warnings.some(it => it.code == 'element_implicitly_closed'))" <"$0""#,
    ),
    ("toml", "CPython", r#"python3 -c 'import sys, tomllib; tomllib.load(sys.stdin.buffer)' <"$0""#),
    ("tsx", "TypeScript", TYPESCRIPT),
    ("typescript", "TypeScript", TYPESCRIPT),
    (
        "vue",
        "Vue",
        r#"node -e "
            const vue = require('@vue/compiler-sfc'), { descriptor, errors } = vue.parse(fs.readFileSync(0, 'utf8'));
            for (const script of [descriptor.script, descriptor.scriptSetup].filter(Boolean))
                vue.babelParse(script.content, { sourceType: 'module', plugins: ['typescript'] });
            descriptor.styles.forEach(style => require('postcss-scss').parse(style.content));
            process.exit(Number(errors.length > 0))" <"$0""#,
    ),
    ("xml", "Expat", r#"python3 -c 'import pyexpat, sys; pyexpat.ParserCreate().ParseFile(sys.stdin.buffer)' <"$0""#),
    (
        "yaml",
        "yaml",
        r#"node -e "process.exit(+require('yaml').parseAllDocuments(fs.readFileSync(0, 'utf8')).some(it => it.errors[0]))" <"$0""#,
    ),
    ("zig", "zig fmt", r#""$1/bin/zig" fmt --stdin <"$0""#),
];

const TYPESCRIPT: &str = r#"node -e "
    const file = require('typescript').createSourceFile(process.argv[1], fs.readFileSync(0, 'utf8'), 99);
    process.exit(Number(file.parseDiagnostics.length > 0))" "$0" <"$0""#;

pub struct Judge {
    pub name: &'static str,
    command: &'static str,
}

impl Judge {
    pub fn of(language: &str) -> Option<Self> {
        JUDGES.iter().find(|row| row.0 == language).map(|&(_, name, command)| Self { name, command })
    }

    pub fn accepts(&self, path: &str, text: &str) -> bool {
        let name = path.rsplit('/').next().unwrap();
        let (project, compilers) = (Project::with(&[(name, text)]), tools().join("compilers"));
        let mut shell = project.program("sh");
        shell.args(["-c", self.command]).arg(project.path(name)).arg(&compilers);
        shell.env("NODE_PATH", compilers.join("npm/node_modules"));
        shell.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
        Run::of(shell, "").status == 0
    }
}
