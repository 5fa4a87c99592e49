//! Slips in new text: what a model copies from a read, a diff or a chat reply, and does not mean for the file.
//!
//! Each is a slip only where neither the file nor the text shows that such lines belong.

use std::ops::Range;

use crate::edit::Replacement;
use crate::script;
use crate::syntax::Source;
use crate::text::{Lines, Text, indentation};
use crate::words::{glimpse, is_word, words};

/// Lines that a directive brings.
pub struct Typed<'a> {
    /// The text that they go into, which is empty for a new file.
    pub home: &'a Source,
    pub path: &'a str,
    /// What they replace; empty for an insert.
    pub range: Range<usize>,
    pub text: &'a str,
    /// The directive has an end word.
    pub is_fenced: bool,
}

impl Typed<'_> {
    /// The first slip, by name.
    pub fn slip(&self) -> Option<String> {
        let checks =
            [Self::line_numbers, Self::diff_marks, Self::placeholder, Self::indented_directive, Self::spaced_recipe];
        checks.iter().find_map(|check| check(self)).filter(|_| !self.is_in_string())
    }

    /// For the last text of a script: what closed the script, and was taken for a line of the text.
    /// `changes` are all that the script does to this file.
    ///
    /// ```text
    /// stet edit <<'STET'
    /// @@ after 3
    /// print(total)
    /// EOF                  a slip, unless the text or the file has such a here-document
    /// ```
    pub fn stray_ending<'c>(&self, changes: impl Iterator<Item = &'c Replacement>) -> Option<String> {
        let (home, last) = (self.home.text(), self.written().last().filter(|_| !self.is_fenced)?.trim_end());
        if ["STET", "EOF"].contains(&last) {
            let is_opened = |text: &str| text.lines().any(|line| line.contains("<<") && line.contains(last));
            let is_known = is_opened(self.text) || home.as_str().contains(last);
            return (!is_known).then(|| format!("its last line is `{last}`, a here-document's end word"));
        }
        let fences = |text: &str| text.lines().filter(|line| line.trim_start().starts_with("```")).count();
        let unpairs = || {
            let touched: usize = changes.map(|each| fences(&each.text) + fences(&home[each.range.clone()])).sum();
            touched % 2 == 1 && fences(home.as_str()) % 2 == 0
        };
        (last == "```" && unpairs()).then(|| "its last line is a code fence that closes nothing".to_owned())
    }

    fn written(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.lines().filter(|line| !line.trim().is_empty())
    }

    fn replaced(&self) -> impl Iterator<Item = &str> + Clone {
        self.home.text()[self.range.clone()].lines().filter(|line| !line.trim().is_empty())
    }

    /// The replaced lines, and `context` more on each side.
    fn near(&self, context: usize) -> impl Iterator<Item = &str> + Clone {
        let text = self.home.text();
        text.around(text.lines_of(&self.range), context).into_iter().flat_map(Lines::numbers).map(|at| text.line(at))
    }

    fn file_has(&self, test: impl Fn(&str) -> bool) -> bool {
        self.home.text().as_str().lines().any(test)
    }

    fn is_code(&self) -> bool {
        self.home.language().is_some_and(|language| language.is_code())
    }

    fn is_in_string(&self) -> bool {
        self.home.verbatim().iter().any(|string| string.start < self.range.start && self.range.end < string.end)
    }

    /// The lines that are no part of a string, or in prose of a code block, that the text itself brings.
    fn unquoted(&self) -> Vec<&str> {
        let alone = Source::new(Text::new(self.text), self.home.language());
        let (strings, mut is_in_block, mut at) = (alone.verbatim(), false, 0);
        let is_plain = |line: &&str| {
            let start = std::mem::replace(&mut at, 0);
            at = start + line.len();
            is_in_block ^= line.trim_start().starts_with("```");
            let string = strings.get(strings.partition_point(|string| string.end <= start));
            !is_in_block && string.is_none_or(|string| string.start >= start)
        };
        self.text.split_inclusive('\n').filter(is_plain).map(str::trim_end).collect()
    }

    /// ```text
    /// @@ 2            over `b`,     is a slip
    /// 2<TAB>B         over `2<TAB>b` or below `id<TAB>name`, is a row
    /// ```
    fn line_numbers(&self) -> Option<String> {
        let home = self.home.text();
        let quotes_the_file = |line: &&str| {
            let is_line = |(number, rest): (usize, &str)| {
                (1..=home.line_count()).contains(&number) && !rest.trim().is_empty() && home.line(number) == rest
            };
            ["\t", "→", ":", ": ", "|", "| "].into_iter().any(|mark| numbered(line, mark).is_some_and(is_line))
        };
        let as_read = |line: &str| numbered(line, "\t").or_else(|| numbered(line, "→")).map(|(number, _)| number);
        let first = self.written().next()?;
        let starts_here = |number: usize| number.abs_diff(home.line_of(self.range.start)) <= 1;
        // A read gives a closing bracket only its tab.
        let is_bare_row = |line: &str| line.starts_with('\t') && !line.contains(char::is_alphanumeric);
        let is_row = |line: &str| as_read(line).is_some() || line.parse::<usize>().is_ok() || is_bare_row(line);
        let is_all_numbered = self.written().all(is_row)
            && as_read(first).is_some_and(|number| self.is_code() || (!home.is_empty() && starts_here(number)));
        let line = if is_all_numbered {
            first
        } else {
            self.written().find(quotes_the_file)?;
            // In a list of numbers or of times, one line is easily the tail of another.
            self.unquoted().into_iter().find(|line| quotes_the_file(line) && line.contains(char::is_alphabetic))?
        };
        let cells = |line: &str| line.trim_start().matches('\t').count();
        let is_table = self.file_has(|old| as_read(old).is_some())
            || (!self.is_code() && cells(line) > 0 && self.near(1).any(|old| cells(old) == cells(line)));
        (!is_table).then(|| format!("{} starts with a line number; send the lines without numbers", shown(line)))
    }

    /// ```text
    /// -  charge(1);      is a slip over `  charge(1);`
    /// +  charge(2);
    /// - apples           is a bullet over `apples`
    /// ```
    fn diff_marks(&self) -> Option<String> {
        self.written().find(|line| line.starts_with(['+', '-']))?;
        let lines = self.unquoted();
        let is_added = |line: &str| line.starts_with('+') && !line.starts_with("++");
        let added = lines.iter().copied().find(|line| is_added(line));
        let old: std::collections::HashSet<&str> =
            self.near(usize::from(self.range.is_empty())).map(str::trim).collect();
        let removed = lines.iter().copied().find(|line| {
            let rest = line.strip_prefix('-').unwrap_or("");
            let is_bullet = !self.is_code()
                && rest.starts_with(' ')
                && !rest.starts_with("  ")
                && added.is_none_or(|added| old.contains(added[1..].trim()));
            let is_sign = added.is_none() && !(self.is_code() && rest.starts_with([' ', '\t']));
            !rest.trim().is_empty() && old.contains(rest.trim()) && !is_bullet && !is_sign
        });
        let is_all_marked = self.is_code()
            && !self.home.text().is_empty()
            && self.written().all(|line| line.starts_with(['+', '-', ' ', '\t']));
        let line = removed.or(added.filter(|_| is_all_marked))?;
        let is_patch = [".diff", ".patch", ".rej"].iter().any(|end| self.path.ends_with(end))
            || self.near(3).any(|old| is_added(old) || old.starts_with("@@ -") || old.starts_with("```diff"))
            || self.written().any(|new| new.starts_with("@@ -"));
        (!is_patch).then(|| format!("{} has a diff's mark; send only the new lines, with no + or -", shown(line)))
    }

    /// ```text
    /// // ... rest of the code unchanged ...      in place of lines that the text does not bring back
    /// // ...                                     the same, between a retyped first and last line
    /// ```
    fn placeholder(&self) -> Option<String> {
        self.written().find(|line| omission(line).is_some())?;
        let kept: std::collections::HashSet<&str> = self.written().map(str::trim).collect();
        let lost = self.replaced().filter(|line| !kept.contains(line.trim())).count();
        let is_shorter = self.written().count() < self.replaced().count();
        let keeps_the_start = self.written().next().map(str::trim) == self.replaced().next().map(str::trim);
        let is_slip = |line: &&str| match omission(line) {
            Some(Omission::Named) => lost > 1 || (self.is_code() && !self.home.text().is_empty()),
            Some(Omission::Hinted) => lost > 1 && is_shorter,
            Some(Omission::Bare) => lost > 2 && is_shorter && keeps_the_start && self.is_code(),
            None => false,
        };
        let line = self.unquoted().into_iter().find(is_slip)?;
        (!self.file_has(|old| old.trim() == line.trim())).then(|| {
            format!("{} would be written in place of the code; name only the lines that change", shown(line.trim()))
        })
    }

    fn indented_directive(&self) -> Option<String> {
        let is_directive = |line: &str| !indentation(line).is_empty() && script::is_directive(line.trim());
        self.written().find(|line| !self.is_fenced && is_directive(line))?;
        let line = self.unquoted().into_iter().find(|line| is_directive(line))?;
        (!self.file_has(|old| script::is_directive(old.trim())))
            .then(|| format!("{} is an indented directive; start it at the margin", shown(line.trim())))
    }

    /// ```text
    /// all:
    ///     cc a.c      make stops here, since a recipe's line starts with a tab
    /// ```
    fn spaced_recipe(&self) -> Option<String> {
        let name = self.path.rsplit('/').next()?.to_ascii_lowercase();
        let is_makefile = ["makefile", "gnumakefile", "makefile.am", "makefile.in"].contains(&name.as_str());
        if !(is_makefile || name.ends_with(".mk")) || !self.written().any(|line| line.starts_with(' ')) {
            return None;
        }
        let above = self.home.text()[0..self.range.start].lines();
        let (mut is_in_rule, mut is_continued, mut is_in_define) = (false, false, false);
        for (line, is_new) in above.map(|line| (line, false)).chain(self.text.lines().map(|line| (line, true))) {
            let code = line.trim();
            let word = code.split([' ', '\t', '(']).next().unwrap_or("");
            is_in_define = word == "define" || (is_in_define && word != "endef");
            let is_neutral = code.is_empty() || code.starts_with('#') || MAKE_CONDITIONALS.contains(&word);
            if std::mem::replace(&mut is_continued, line.ends_with('\\')) || is_neutral || line.starts_with('\t') {
                continue;
            }
            let (head, mark) = code.split_at(code.find([':', '=']).unwrap_or(code.len()));
            let is_assignment = mark.trim_start_matches(':').starts_with('=');
            let is_own = MAKE_WORDS.contains(&word)
                || (is_assignment && head.trim_end_matches(['+', '?', '!', ' ']).chars().all(is_word))
                || (mark.starts_with(':') && !head.contains(' '));
            if is_new
                && is_in_rule
                && line.starts_with(' ')
                && !is_own
                && !self.file_has(|old| old.contains(".RECIPEPREFIX"))
            {
                return Some(format!("{} starts with spaces, and a line of a recipe needs a tab", shown(code)));
            }
            is_in_rule = !is_in_define && mark.starts_with(':') && !is_assignment;
        }
        None
    }
}

const MAKE_CONDITIONALS: [&str; 6] = ["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"];
const MAKE_WORDS: [&str; 7] = ["include", "-include", "export", "unexport", "override", "define", "vpath"];

fn shown(line: &str) -> String {
    format!("the line `{}`", glimpse(line, 40))
}

/// The number that `line` starts with, and what follows `mark` after it.
fn numbered<'a>(line: &'a str, mark: &str) -> Option<(usize, &'a str)> {
    let line = line.trim_start_matches(' ');
    let (digits, rest) = line.split_at(line.find(|each: char| !each.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest.strip_prefix(mark)?))
}

/// How plainly a line stands for lines that were left out.
enum Omission {
    /// `// ... existing code ...`
    Named,
    /// `# rest of the function stays the same`, `// ... other cases`
    Hinted,
    /// `// ...`
    Bare,
}

fn omission(line: &str) -> Option<Omission> {
    let line = line.trim();
    let opener = ["{/*", "/*", "//", "#", "<!--", "--", ";", "%"].into_iter().find(|mark| line.starts_with(mark));
    let note = line[opener.map_or(0, str::len)..].trim_end_matches(['*', '/', '}', '>', '-']);
    let note = note.trim_matches([' ', '(', ')', '[', ']']);
    let has_dots = ["... ", "…"].iter().any(|dots| note.starts_with(dots))
        || (opener.is_some() && (note.starts_with("...") || note.ends_with("...") || note.ends_with('…')));
    if (opener.is_none() && !has_dots) || note.starts_with(['/', '!', '#']) || note.len() > 80 {
        return None;
    }
    let note = note.to_lowercase();
    let words: Vec<&str> = words(&note).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let is_rest = words.iter().take(2).any(|word| {
        ["rest", "existing", "remaining", "remainder", "previous", "other", "original", "keep", "same"].contains(word)
    });
    let is_same = has(&["unchanged", "unmodified", "omitted", "same", "before"]);
    match (has_dots, is_rest) {
        (true, _) if words.is_empty() => opener.map(|_| Omission::Bare),
        (true, _) if has(&["unchanged"]) || (is_rest && has(&["code"])) => Some(Omission::Named),
        (true, _) => (is_rest || is_same).then_some(Omission::Hinted),
        (false, true) => (words.len() <= 8 && (is_same || has(&["code"]))).then_some(Omission::Hinted),
        (false, false) => (words == ["unchanged"]).then_some(Omission::Hinted),
    }
}
