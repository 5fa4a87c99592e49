//! What a read of a long file may leave out: bodies, doc comments and the comments that open the file.

use std::ops::Range;

use crate::syntax::{Source, Symbol, SymbolKind};
use crate::text::{Lines, Text};

/// A shorter comment costs little more than the row that would stand for it.
const LEAST_COMMENT_LINES: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    pub lines: Lines,
    /// For a comment, its first words. `None` for a body.
    pub summary: Option<String>,
}

/// Every range that can be folded, in order. A body comes before the docstring inside it.
pub fn candidates(source: &Source) -> Vec<Fold> {
    if !source.language().is_some_and(|language| language.is_code()) {
        return Vec::new();
    }
    let (text, symbols) = (source.text(), source.symbols());
    let mut comments = opening_comments(text);
    let mut folds = Vec::new();
    for (index, symbol) in symbols.iter().enumerate() {
        let docs = symbol.docs.iter().cloned().chain(docstring(text, symbol.body.as_ref().map(|body| body.start)));
        comments.extend(docs.filter_map(|range| whole_lines(text, range)));
        let has_members = symbols.get(index + 1).is_some_and(|next| next.depth > symbol.depth);
        if !is_container(symbol, has_members, text) {
            let body = symbol.body.clone().and_then(|body| whole_lines(text, body));
            folds.extend(body.filter(|lines| lines.count() > 1).map(|lines| Fold { lines, summary: None }));
        }
    }
    comments.retain(|lines| lines.count() >= LEAST_COMMENT_LINES);
    folds.extend(comments.into_iter().map(|lines| Fold { lines, summary: Some(summary(text, lines)) }));
    folds.sort_by_key(|fold| (fold.lines.first, std::cmp::Reverse(fold.lines.last)));
    folds
}

/// The outermost of the candidates inside `range`: its comments, and its bodies of more than `longest_body` lines.
pub fn within(candidates: &[Fold], range: Lines, longest_body: usize) -> Vec<Fold> {
    let mut folded_to = 0;
    let is_taken = |fold: &&Fold| {
        let is_taken = fold.lines.is_within(&[range])
            && fold.lines.first > folded_to
            && (fold.summary.is_some() || fold.lines.count() > longest_body);
        folded_to = if is_taken { fold.lines.last } else { folded_to };
        is_taken
    };
    candidates.iter().filter(is_taken).cloned().collect()
}

/// The folds that `range` takes in whole, and that a reader of the `seen` lines was shown the place of.
/// An edit may replace, move or delete these as it may a symbol, though their lines were not shown.
pub fn known(source: &Source, range: Lines, seen: &[Lines]) -> Vec<Lines> {
    let borders_seen =
        |lines: &Lines| [lines.first - 1, lines.last + 1].into_iter().any(|number| Lines::one(number).is_within(seen));
    let folds = candidates(source).into_iter().map(|fold| fold.lines);
    Lines::union(folds.filter(|lines| lines.is_within(&[range]) && borders_seen(lines)))
}

/// A container shows its members. So does a function that wraps most of its file:
///
/// ```text
/// function factory(exports) {
///     function parse() { … }
/// }
/// ```
fn is_container(symbol: &Symbol, has_members: bool, text: &Text) -> bool {
    holds_members(symbol) || (has_members && symbol.span.len() > text.len() / 2)
}

/// Whether it is a class or the like.
pub fn holds_members(symbol: &Symbol) -> bool {
    use SymbolKind::{Class, Enum, Interface, Module, Struct, Type};
    matches!(symbol.kind, Module | Class | Struct | Enum | Interface | Type)
}

/// The lines that hold nothing but parts of `range`.
fn whole_lines(text: &Text, range: Range<usize>) -> Option<Lines> {
    let lines = Some(&range).filter(|range| !range.is_empty()).map(|range| text.lines_of(range))?;
    let span = text.span(lines);
    let is_shared = |beside: Range<usize>| usize::from(!text[beside].trim_ascii().is_empty());
    let (first, last) = (lines.first + is_shared(span.start..range.start), lines.last - is_shared(range.end..span.end));
    (first <= last).then_some(Lines { first, last })
}

fn docstring(text: &Text, start: Option<usize>) -> Option<Range<usize>> {
    let rest = &text.as_str()[start?..];
    let unprefixed = rest.strip_prefix('r').unwrap_or(rest);
    let (quotes, inside) =
        ["\"\"\"", "'''"].into_iter().find_map(|each| Some((each, unprefixed.strip_prefix(each)?)))?;
    Some(start?..text.len() - inside.len() + inside.find(quotes)? + quotes.len())
}

/// Each block of comments above the first code: a licence, and a module's docs.
fn opening_comments(text: &Text) -> Vec<Lines> {
    let is_comment = |number: &usize| {
        let line = text.line(*number);
        ["//", "# ", "##", "--", ";;"].iter().any(|mark| line.starts_with(mark)) || line == "#"
    };
    let (mut blocks, mut next) = (Vec::new(), 1);
    while let Some(first) =
        (next..=text.line_count()).find(|&number| !text.is_blank(number) && !text.line(number).starts_with("#!"))
    {
        let start = text.line_start(first);
        let block =
            text.as_str()[start..].strip_prefix("/*").and_then(|rest| Some(start..start + rest.find("*/")? + 4));
        let last = match block.or_else(|| docstring(text, Some(start))) {
            Some(range) => whole_lines(text, range).map(|lines| lines.last),
            None => (first..=text.line_count()).take_while(is_comment).last(),
        };
        let Some(last) = last else { break };
        blocks.push(Lines { first, last });
        next = last + 1;
    }
    blocks
}

fn summary(text: &Text, comment: Lines) -> String {
    let words = |number| {
        let line = text.line(number).trim_ascii();
        let line = line.strip_prefix("r\"").unwrap_or(line);
        line.trim_start_matches(['/', '*', '!', '#', '-', ';', '"', '\'', '=', ' '])
    };
    let first = comment.numbers().map(words).find(|line| !line.is_empty()).unwrap_or_default();
    crate::words::glimpse(first, 72).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(name: &str, text: &str) -> Source {
        Source::new(Text::new(text), crate::detect_language(name.as_ref(), ""))
    }

    const PYTHON: &str = "# Copyright\n#\n# a\n# b\nimport os\nclass A:\n    \"\"\"Sums.\n\n    More.\n    \"\"\"\n    \
                          def f(self):\n        a = 1\n        b = 2\n        return a + b\n";

    #[test]
    fn comments_and_long_bodies_fold_but_heads_do_not() {
        let folded = |source: &Source, longest| -> Vec<String> {
            let folds = within(&candidates(source), source.text().all_lines().unwrap(), longest);
            folds.into_iter().map(|fold| format!("{} {}", fold.lines, fold.summary.unwrap_or_default())).collect()
        };
        assert_eq!(folded(&source("a.py", PYTHON), 2), ["1-4 Copyright", "7-10 Sums.", "12-14 "]);
        assert_eq!(folded(&source("a.py", PYTHON), 3), ["1-4 Copyright", "7-10 Sums."]);
        let script = "let a;\n/**\n * Adds.\n * @return {number}\n */\nfunction f() { a();\n  b();\n  c();\n  d(); }\n";
        assert_eq!(folded(&source("a.js", script), 1), ["2-5 Adds.", "7-8 "]);
    }

    #[test]
    fn a_fold_is_known_only_whole_and_beside_a_seen_line() {
        let (source, body) = (source("a.py", PYTHON), Lines { first: 12, last: 14 });
        assert_eq!(known(&source, body, &[Lines::one(11)]), [body]);
        assert_eq!(known(&source, Lines { first: 12, last: 13 }, &[Lines::one(11)]), []);
        assert_eq!(known(&source, body, &[Lines::one(5)]), []);
    }
}
