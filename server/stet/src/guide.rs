//! What a model is told about stet: the MCP descriptions, `stet guide` and the rules block, from one source.
//!
//! A model pays for these words on every turn, and some clients hide a server's instructions. So each description
//! stands alone, and a test holds them all to a token budget.

pub const INSTRUCTIONS: &str = "Read and edit code with stet. Find and read in one call, then edit and test in one. \
Ask narrowly: 200 needless lines cost as much as another call.";

pub const READ: &str = "Numbered lines under a `@@@ PATH BLOB` header. \
Takes many at once: symbols, found with no search (Parser.parse), paths or their tails, \
PATH:PLACE,… (app.py:10-40,parse,~120; ~ is the function round a line). \
Don't read whole files or guessed ranges: name symbols, or grep with context if you know no names. @selection is what the user has selected.";

pub const OUTLINE: &str = "Symbols and their lines, ready to edit.";

pub const GREP: &str = "Regex search. Edit what it shows with no read, so use it to find and read at once. \
whole: the function round each match. code: skip comments and strings.";

pub const REFS: &str = "A symbol's uses (Parser.parse), ready to edit.";

pub const LS: &str = "List a folder.";

pub const UNDO: &str = "Take back an edit (default: your last).";

const EDIT: &str = "Put all changes to all files in one script: all apply or none. \
Start each file with its read's header. Numbers mean that snapshot: never renumber. \
Send only new lines, indented, unnumbered; blank ones count.";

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
With new lines below (type the blank lines round a new function):
@@ replace PLACE
@@ after PLACE,… (or before; after 0: top)
Rather than retype:
@@ delete PLACE,…
@@ [PLACE,…] s/old/new/ (literal, any delimiter; flags: g twice on a line, w whole words, r regex with $1 and \\n; no PLACE: whole file)
@@ [PLACE,…] rewrite f($A, $$$REST) => g($$$REST, $A) (by syntax, across lines)
@@ PLACE rename OLD NEW (a local)
@@ indent PLACE +4
@@ move [PATH BLOB] PLACE after PLACE
@@ copy [PATH BLOB] PLACE [+4] [s/old/new/] (amid new lines: reuses old ones)
@@@ delete PATH BLOB
With no read:
@@@ PATH (no blob: the file as it is now. Takes s, even by line, rewrite, and inserts beside a symbol. Best for fixes after a test run)
@@@ GLOB (s, rewrite)
@@@ rename SYMBOL NEW (it and its uses, project-wide)
@@@ create PATH (lines below)
@@@ move PATH NEWPATH
The receipt shows what a pattern changed and what is left to mend, so don't diff, grep or read to check. \
An old blob and its numbers stay good after anyone's edit. \
Numbers from a receipt or a later test run go under the receipt's blob.
If a new line starts with @@, end its directive with <<END and its text with END.";

pub const VI: &str = "Vim keys on one file, an action a line, not sed (:%s/a/b/g, :g/x/d). \
A line's end finishes an insert. No autoindent. Line numbers need the blob.";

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

stet refs SYMBOL
{REFS}

stet edit [--dry-run]
{EDIT} Quote the here-document's word, and run your checks in the same call (stet edit <<'STET' && pytest):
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
