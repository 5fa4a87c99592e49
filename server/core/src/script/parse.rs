//! From the text of a script to its sections.

use std::borrow::Cow;

use super::directive::{self, HEREDOC_HINT, Header, Line};
use super::{Action, Directive, Malformed, Piece, Script, Section, SectionKind, rewrite};
use crate::limits;

/// An `@@` or `@@@` line with the text that follows it.
struct Block<'a> {
    line: usize,
    head: &'a str,
    body: String,
    /// The line after its last.
    end: usize,
    is_fenced: bool,
    fault: Option<String>,
}

/// Where the next directive goes.
enum Open {
    Nothing,
    Section,
    /// Its header was malformed, so its directives cannot be judged.
    Unusable,
}

pub fn parse(text: &str) -> Script {
    let mut script = Script::default();
    let (text, fences) = without_code_fence(text);
    let blocks = blocks(&text);
    if blocks.len() > limits::DIRECTIVES {
        script.fault(1, format!("a script has at most {} directives", limits::DIRECTIVES));
        return script;
    }
    let mut open = Open::Nothing;
    let mut section_extent = None;
    let mut rest = &blocks[..];
    while let [first, later @ ..] = rest {
        let (group, later) = rest.split_at(1 + later.iter().take_while(|block| continues(first, block)).count());
        let extent = first.line..group[group.len() - 1].end;
        let outcome = if let Some(header) = first.head.strip_prefix("@@@") {
            section_extent = Some(script.extents.len());
            open = Open::Unusable;
            script.start(header, group).map(|next| open = next)
        } else {
            match open {
                Open::Section => script.add(group),
                Open::Unusable => Ok(()),
                Open::Nothing => {
                    Err("a section must come first: start with the `@@@ PATH BLOB` line of a read".to_owned())
                }
            }
        };
        if let Err(message) = outcome {
            script.fault(first.line, message);
        }
        if let Some(section) = section_extent.and_then(|index| script.extents.get_mut(index)) {
            section.end = extent.end;
        }
        script.fenced.extend(group.iter().any(|block| block.is_fenced).then_some(first.line));
        script.extents.push(extent);
        rest = later;
    }
    for line in fences {
        script.fault(line, "a code fence is no part of a script".to_owned());
        script.extents.push(line..line + 1);
    }
    script.extents.sort_by_key(|extent| extent.start);
    script
}

/// A script that was pasted with its Markdown fence: the script with the same line numbers, and the fence's lines.
fn without_code_fence(text: &str) -> (Cow<'_, str>, Vec<usize>) {
    let Some(fenced) = text.trim_start().strip_prefix("```") else { return (text.into(), Vec::new()) };
    let opening = text[..text.len() - fenced.len()].lines().count();
    let inside = fenced.split_once('\n').map_or("", |(_, inside)| inside);
    let (inside, closing) = match inside.trim_end().rsplit_once('\n') {
        Some((before, last)) if last.starts_with("```") && last.trim_matches('`').is_empty() => {
            (&inside[..=before.len()], Some(opening + inside.trim_end().lines().count()))
        }
        _ => (inside, None),
    };
    (("\n".repeat(opening) + inside).into(), [opening].into_iter().chain(closing).collect())
}

/// `text` less the directives and sections that start on the given lines.
pub fn without(text: &str, lines: &[usize]) -> Result<String, String> {
    let extents = parse(text).extents;
    let mut kept = vec![true; text.lines().count()];
    for line in lines {
        let index = extents.binary_search_by_key(line, |extent| extent.start);
        let extent = &extents[index.map_err(|_| format!("no directive starts on line {line} of that script"))?];
        kept[extent.start - 1..extent.end - 1].fill(false);
    }
    let lines = text.split_inclusive('\n').zip(kept).filter(|(_, kept)| *kept);
    Ok(lines.flat_map(|(line, _)| [line, if line.ends_with('\n') { "" } else { "\n" }]).collect())
}

/// Whether `line` is a well-formed directive, or the header of a read.
pub fn is_directive(line: &str) -> bool {
    let line = directive::split_heredoc(line).0;
    match line.strip_prefix("@@@ ") {
        Some(header) => directive::header(header, 0).is_ok(),
        None => line.starts_with("@@ ") && parse_line(line).is_ok(),
    }
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut lines = text.lines().zip(1..).skip_while(|(line, _)| line.trim().is_empty()).peekable();
    while let Some((first, line)) = lines.next() {
        let (head, heredoc) = directive::split_heredoc(first.trim_ascii_end());
        let mut block =
            Block { line, head, body: String::new(), end: line + 1, is_fenced: heredoc.is_some(), fault: None };
        let mut take = |wanted: &dyn Fn(&str) -> bool| {
            let (text, number) = lines.next_if(|(text, _)| wanted(text))?;
            block.end = number + 1;
            Some(text)
        };
        // The lines are slices of `text`, so what follows one is found from its address.
        let is_last = |line: &str| {
            let rest = text[line.as_ptr().addr() + line.len() - text.as_ptr().addr()..].trim_start();
            rest.is_empty() || rest.starts_with("@@ ") || rest.starts_with("@@@ ")
        };
        let ends = |line: &str, word: &str| line == word || (line.trim_end() == word && is_last(line));
        while let Some(text) = take(&|text| heredoc.map_or(!text.starts_with("@@"), |word| !ends(text, word))) {
            block.body.extend([text, "\n"]);
        }
        if let Some(word) = heredoc {
            if take(&|_| true).is_none() {
                block.fault = Some(format!("no line `{word}` ends its text"));
            }
            while let Some(text) = take(&|text| !text.starts_with("@@")) {
                if !text.trim().is_empty() {
                    block.fault = Some(format!("stray text follows the line `{word}`"));
                }
            }
            let reopens = |line: &str| line.starts_with("@@") && directive::split_heredoc(line).1 == Some(word);
            if block.body.lines().any(|line| line.trim() == word) && block.body.lines().any(reopens) {
                block.fault = Some(format!("its end word has spaces round it; a line of just `{word}` ends the text"));
            }
        }
        blocks.push(block);
        if blocks.len() > limits::DIRECTIVES {
            break;
        }
    }
    blocks
}

/// Whether `block` is part of the text that `first` brings: a `copy`, or a line that cannot be meant as a directive.
/// They stand or fall together, so that a retry never keeps half a text.
///
/// ```text
/// @@ after 3
/// @@ copy 7-9        part of the text
/// @@ -1,2 +1,2 @@    so is this, as a fault of it
/// @@ delete 12       the next directive
/// ```
fn continues(first: &Block, block: &Block) -> bool {
    let brings_text = || match first.head.strip_prefix("@@@") {
        Some(header) => header.trim_start().starts_with("create "),
        None => !first.body.is_empty() || takes_text(first.head),
    };
    let is_copy = block.head.starts_with("@@ copy ") && !matches!(parse_line(block.head), Ok(Line::Action(_)));
    let is_text = !(block.head.starts_with("@@ ") || block.head.starts_with("@@@ ")) || block.head.starts_with("@@ -");
    (is_copy || is_text) && brings_text()
}

fn takes_text(head: &str) -> bool {
    matches!(parse_line(head), Ok(Line::Action(Action::Replace { .. } | Action::Insert { .. })) | Err(_))
}

fn parse_line(head: &str) -> Result<Line, String> {
    match head.strip_prefix("@@") {
        Some(rest) if rest.starts_with(' ') => directive::directive(rest),
        _ => Err(format!("a directive starts with `@@` and a space; {HEREDOC_HINT}")),
    }
}

/// The new lines of a group, typed and copied.
fn pieces(group: &[Block]) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    for (index, block) in group.iter().enumerate() {
        if index > 0 {
            match parse_line(block.head).map_err(|message| format!("on script line {}, {message}", block.line))? {
                Line::Copy(copy) => pieces.push(copy),
                Line::Action(_) => return Err(format!("script line {} starts with @@; {HEREDOC_HINT}", block.line)),
            }
        }
        block.fault.clone().map_or(Ok(()), Err)?;
        if !block.body.is_empty() {
            pieces.push(Piece::Typed(block.body.clone()));
        }
    }
    Ok(pieces)
}

fn no_text(pieces: &[Piece], message: &str) -> Result<(), String> {
    let is_blank = |piece: &Piece| matches!(piece, Piece::Typed(text) if text.trim().is_empty());
    if pieces.iter().all(is_blank) { Ok(()) } else { Err(message.to_owned()) }
}

impl Script {
    pub(super) fn fault(&mut self, line: usize, message: String) {
        self.malformed.push(Malformed { line, message });
    }

    fn start(&mut self, header: &str, group: &[Block]) -> Result<Open, String> {
        let line = group[0].line;
        if !header.starts_with(' ') {
            return Err(format!("a section starts with `@@@` and a space; {HEREDOC_HINT}"));
        }
        let (header, text) = (directive::header(header, line)?, pieces(group)?);
        let stray = "stray text follows it; new lines need a directive such as `@@ 12-14` or `@@ after 12`";
        let (file, kind) = match header {
            Header::Section(file, SectionKind::Create(_)) => (file, SectionKind::Create(text)),
            Header::Section(file, kind) => no_text(&text, stray).map(|()| (file, kind))?,
            Header::Retry(_) if !self.extents.is_empty() => return Err("`@@@ retry` must be the first line".to_owned()),
            Header::Retry(retry) => {
                no_text(&text, stray)?;
                self.retry = Some(retry);
                return Ok(Open::Nothing);
            }
        };
        self.sections.push(Section { line, file, kind, directives: Vec::new(), incomplete: false });
        Ok(Open::Section)
    }

    fn add(&mut self, group: &[Block]) -> Result<(), String> {
        let Some(section) = self.sections.last_mut() else { return Ok(()) };
        let added = action(group).and_then(|action| section.push(Directive { line: group[0].line, action }));
        section.incomplete |= added.is_err();
        added
    }
}

fn action(group: &[Block]) -> Result<Action, String> {
    let Line::Action(mut action) = parse_line(group[0].head)? else {
        return Err("`copy` goes among new lines, after a directive such as `@@ after 12`".to_owned());
    };
    let pieces = pieces(group)?;
    match (&mut action, &pieces[..]) {
        (Action::Replace { .. }, []) => {
            return Err("no lines follow it; to remove lines, say `@@ delete PLACE`".to_owned());
        }
        (Action::Insert { .. } | Action::Vi(_), []) => return Err("no lines follow it".to_owned()),
        (Action::Replace { text, .. } | Action::Insert { text, .. }, _) => *text = pieces,
        (Action::Rewrite { rewrite, .. }, []) => *rewrite = rewrite::parse(&rewrite.pattern, "")?,
        (Action::Rewrite { rewrite, .. }, [Piece::Typed(below)]) => *rewrite = rewrite::parse(&rewrite.pattern, below)?,
        (Action::Vi(script), [Piece::Typed(typed)]) => script.clone_from(typed),
        _ => no_text(&pieces, "it takes no lines, but text follows it")?,
    }
    Ok(action)
}

impl Section {
    pub(super) fn push(&mut self, directive: Directive) -> Result<(), String> {
        let is_vi = |directive: &Directive| matches!(directive.action, Action::Vi(_));
        match self.kind {
            SectionKind::Create(_) => Err("only new lines and `@@ copy` may follow `@@@ create`".to_owned()),
            SectionKind::Delete => Err("no directive may follow `@@@ delete`".to_owned()),
            SectionKind::Rename(_) => Err("start a file's section first: none may follow `@@@ rename`".to_owned()),
            _ if self.directives.first().is_some_and(|first| is_vi(first) || is_vi(&directive)) => {
                Err("`@@ vi` must be alone in its section".to_owned())
            }
            _ => {
                self.directives.push(directive);
                Ok(())
            }
        }
    }
}
