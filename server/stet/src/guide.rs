//! What a model is told about stet: the MCP descriptions, `stet guide` and the rules block, from one source.
//!
//! A model pays for these words on every turn, and some clients hide a server's instructions. So each description
//! stands alone, and a test holds them all to a token budget.

pub const INSTRUCTIONS: &str = "Read and edit code with stet: no old text to quote, and many changes in one call.";

pub const READ: &str = "Numbered lines under a `@@@ PATH BLOB` header. \
Ask for many at once: a symbol, found anywhere with no search (Parser.parse), a path or its tail, or \
PATH:PLACE,… (app.py:10-40,parse,~120; ~ is the function round a line).";

pub const OUTLINE: &str = "Symbols with their line ranges, under a header: enough to edit by symbol.";

pub const GREP: &str = "Regex search; (?i) ignores case. Matches come under headers, ready to edit. whole: with their functions. code: not in comments or strings.";

pub const LS: &str = "List a folder.";

pub const UNDO: &str = "Take back an edit (default: the last), keeping later changes.";

const EDIT: &str = "Edit by script. Put all changes to all files in one call: all apply or none. \
Start each file with the header a read gave. Every number means that snapshot: never renumber for other changes. \
Send only new lines, fully indented, unnumbered. Blank lines are text too: put none between directives.";

const EXAMPLE: &str = "\
@@@ app.py 3f9a1c2
@@ after 1
import re
@@ 6-7
        return re.split(self.sep, text)
@@ 12 s/old/new/
@@ delete Parser.legacy";

const DIRECTIVES: &str = "\
PLACE is 12, 12-14, $ or a symbol: Parser.parse (with its docs and decorators), Parser.parse:body.
With new lines below (start a new function with its blank line):
@@ replace PLACE (for numbers, just @@ 6-7)
@@ after PLACE,… (or before; after 0: top)
Prefer these to retyping:
@@ delete PLACE,…
@@ PLACE,… s/old/new/ (literal: no regex, no \\n; any delimiter; g if twice on a line; no PLACE: whole file; more s may follow)
@@ rename OLD NEW (every such identifier; not strings or comments)
@@ indent PLACE +4 (or -4; a tab is 4)
@@ move [PATH BLOB] PLACE after PLACE (or before)
@@ copy [PATH BLOB] PLACE [+4] [s/old/new/] (amid new lines: reuses old ones)
Files:
@@@ create PATH (lines below)
@@@ delete PATH BLOB
@@@ move PATH BLOB NEWPATH
@@@ GLOB (no read needed; for rename, or s with no PLACE)
If a new line starts with @@, end its directive with <<END and close with a line END.
Use only line numbers you were shown. No need to re-read: an old blob and its numbers stay good after edits, yours or \
others'. To change lines you just wrote, use the receipt's blob with the receipt's numbers.
If refused, send the reply's `@@@ retry` line, then a header and just the mended directives. \
Add force to that line only to break syntax on purpose.";

pub const VI: &str = "Vim keys on one file, one action a line; a line's end finishes an insert, search or :command. \
This is Vim, not sed: :%s/a/b/g, :g/x/d, \\(groups\\). No autoindent. Line numbers need the blob. Example:";

const VI_EXAMPLE: &str = "/old_name\nciw new_name\nn.";

/// The block that `stet init` puts in a rules file. Agents with and without the tools may share that file.
pub const RULES: &str = "\
## Editing files

Read and edit files with stet's tools (`read`, `outline`, `grep`, `edit`), not the built-in edit tool or sed.
Put all the changes you know of in one `edit` call. If you move to another git work tree, give absolute paths.
If you have no stet tools, run `stet guide` once and use stet from the shell.";

pub fn edit_description() -> String {
    format!("{EDIT}\n{EXAMPLE}\n{DIRECTIVES}")
}

pub fn vi_description() -> String {
    format!("{VI}\n{VI_EXAMPLE}")
}

/// The guide for an agent that has only a shell.
pub fn for_shell() -> String {
    format!(
        "{INSTRUCTIONS}

stet read SYMBOL|PATH…
{READ}

stet outline PATH…
{OUTLINE}

stet grep PATTERN [PATH…] [rg's flags] [--whole] [--code]
{GREP}

stet edit [--dry-run]
{EDIT} Always quote the here-document's word:
stet edit <<'STET'
{EXAMPLE}
STET
{DIRECTIVES}

stet vi PATH [BLOB]
{VI}
stet vi app.py <<'STET'
{VI_EXAMPLE}
STET

stet ls [DIR]
{LS}

stet undo [ID]
{UNDO}
"
    )
}
