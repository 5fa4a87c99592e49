//! Running tree-sitter within limits, and walking its trees without recursion.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use stet_grammars::Language;
use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, Tree};

use crate::edit::Edit;
use crate::syntax::Unparsed;
use crate::syntax::backends::check_size;
use crate::syntax::ranges::between;
use crate::text::Text;

/// A parse gets this long, and as long again for each megabyte: some twenty times what real code needs.
const PATIENCE: Duration = Duration::from_secs(2);

/// The text is handed over in pieces, so that a grammar which reads far ahead again and again meets the deadline.
const PIECE: usize = 16 << 10;

/// The first columns are taken to be in use, which spares most lines any bookkeeping.
const SHALLOW: usize = 40;

/// Past this many replacements, moving a tree costs more than it saves.
const MAX_REUSED_REPLACEMENTS: usize = 2000;

/// Parses `text`, reusing `old` if that is given, as [`moved`] left it.
pub fn parse(language: &Language, text: &str, old: Option<&Tree>) -> Result<Tree, Unparsed> {
    parse_ranges(language, text, old, &[])
}

/// Parses all but `holes`, which are in order. `parsed` is `text`, or that with some parts overwritten.
pub fn without(language: &Language, text: &Text, parsed: &str, holes: &[Range<usize>]) -> Result<Tree, Unparsed> {
    let kept = between(0..text.len(), holes.iter().cloned()).filter(|range| !range.is_empty()).map(|range| {
        tree_sitter::Range {
            start_byte: range.start,
            end_byte: range.end,
            start_point: point(text, range.start),
            end_point: point(text, range.end),
        }
    });
    parse_ranges(language, parsed, None, &kept.collect::<Vec<_>>())
}

fn point(text: &Text, offset: usize) -> Point {
    let line = text.line_of(offset);
    Point::new(line - 1, offset - text.line_start(line))
}

/// No ranges mean the whole text.
fn parse_ranges(
    language: &Language,
    text: &str,
    old: Option<&Tree>,
    ranges: &[tree_sitter::Range],
) -> Result<Tree, Unparsed> {
    check_size(language, text)?;
    if language.max_levels.is_some_and(|limit| has_more_levels(text, limit)) {
        return Err(Unparsed::TooDeep);
    }
    let deadline = Instant::now() + PATIENCE.mul_f64(1.0 + text.len() as f64 / f64::from(1 << 20));
    let late = || Instant::now() > deadline;
    let mut read = |at: usize, _| {
        let piece = text.get(at..text.ceil_char_boundary(at + PIECE));
        piece.filter(|_| !late()).unwrap_or_default()
    };
    let mut progress = |_: &ParseState| if late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar)()).expect("the grammars are built with this tree-sitter");
    parser.set_included_ranges(ranges).expect("the ranges are in order");
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut read, old, Some(options)).filter(|_| !late()).ok_or(Unparsed::TooSlow)
}

/// Whether blocks start in more than `limit` columns, by indentation or after list and quote marks.
/// Each level of nesting needs a column of its own: `- > - a` has four.
fn has_more_levels(text: &str, limit: usize) -> bool {
    let mut columns = HashSet::new();
    text.lines().any(|line| {
        let mut rest = Some(line.trim_start_matches([' ', '\t']));
        while let Some(content) = rest.filter(|_| columns.len() + SHALLOW <= limit) {
            let margin = &line[..line.len() - content.len()];
            if margin.len() > SHALLOW || margin.contains('\t') {
                columns.insert((margin.len(), margin.matches('\t').count()));
            }
            let number = content.trim_start_matches(|c: char| c.is_ascii_digit());
            let item =
                number.strip_prefix(['-', '+', '*', '?', ':', '.', ')']).filter(|rest| rest.starts_with([' ', '\t']));
            rest = item.or(content.strip_prefix('>')).map(|rest| rest.trim_start_matches([' ', '\t']));
        }
        columns.len() + SHALLOW > limit
    })
}

/// The tree of `text`, with its nodes moved to where `edit` puts them. `None` if it isn't worth reusing.
pub fn moved(tree: &Tree, text: &Text, edit: &Edit) -> Option<Tree> {
    if edit.replacements().len() > MAX_REUSED_REPLACEMENTS {
        return None;
    }
    let mut tree = tree.clone();
    for whole in edit.replacements().iter().rev() {
        let each = whole.trimmed(text.as_str());
        let start = point(text, each.range.start);
        let new_end = match each.text.rsplit_once('\n') {
            Some((lines, last)) => Point::new(start.row + 1 + lines.matches('\n').count(), last.len()),
            None => Point::new(start.row, start.column + each.text.len()),
        };
        tree.edit(&InputEdit {
            start_byte: each.range.start,
            old_end_byte: each.range.end,
            new_end_byte: each.range.start + each.text.len(),
            start_position: start,
            old_end_position: point(text, each.range.end),
            new_end_position: new_end,
        });
    }
    Some(tree)
}

/// Calls `visit` with each node and its ancestors, in the text's order. It answers whether to go inside the node.
pub fn walk<'tree>(tree: &'tree Tree, mut visit: impl FnMut(Node<'tree>, &[Node<'tree>]) -> bool) {
    let mut cursor = tree.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}

/// The outermost nodes that the parser could not read, or had to make up.
pub fn errors(tree: &Tree) -> Vec<Node<'_>> {
    let mut errors = Vec::new();
    walk(tree, |node, _| {
        // A made-up token that has no name is hidden, and shows only in its parent.
        let hides_one = || node.has_error() && !node.children(&mut node.walk()).any(|child| child.has_error());
        let is_error = node.is_error() || node.is_missing() || hides_one();
        errors.extend(is_error.then_some(node));
        node.has_error() && !is_error
    });
    errors
}

pub fn is_clean(tree: &Tree) -> bool {
    !tree.root_node().has_error()
}

pub fn is_multiline(node: Node) -> bool {
    node.start_position().row != node.end_position().row
}
