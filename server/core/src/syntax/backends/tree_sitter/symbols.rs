//! Definitions in a tree-sitter tree: one walk, steered by the language's `symbols.scm`.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::names;
use super::parse::{is_multiline, walk};
use super::query::{Match, Query};
use crate::syntax::ranges::{first_meeting, trimmed};
use crate::syntax::symbols::{Collector, Found, MAX_DEPTH, Marks, Role, has_blank_line};
use crate::syntax::{Symbol, SymbolKind};
use crate::text::Text;

/// `parsed` is `text`, with any parts that were overwritten for the parser, such as `attributes`.
pub fn symbols(tree: &Tree, parsed: &str, text: &Text, query: &Query, attributes: &[Range<usize>]) -> Vec<Symbol> {
    with_holes(Vec::new(), tree, parsed, text, query, attributes).unwrap_or_default()
}

/// A stretch that a parse left out, taking it for the body of a function or the inside of a comment.
pub struct Hole {
    pub range: Range<usize>,
    pub is_comment: bool,
    /// Whether the tree agrees.
    is_right: bool,
}

impl Hole {
    pub fn body(range: Range<usize>) -> Self {
        Self { range, is_comment: false, is_right: false }
    }

    pub fn comment(range: Range<usize>) -> Self {
        Self { is_comment: true, ..Self::body(range) }
    }
}

/// The same for a tree with sorted `holes`. If any of them is not what it was taken for, it gives those that are.
pub fn with_holes(
    mut holes: Vec<Hole>,
    tree: &Tree,
    parsed: &str,
    text: &Text,
    query: &Query,
    attributes: &[Range<usize>],
) -> Result<Vec<Symbol>, Vec<Hole>> {
    holes.iter_mut().for_each(|hole| hole.is_right = false);
    let mut finder = Finder {
        text,
        query,
        collector: Collector::new(text),
        scopes: Vec::new(),
        places: Vec::new(),
        fragment: None,
        holes,
    };
    attributes.iter().for_each(|attribute| finder.collector.add_trivia(Role::Attribute, attribute.clone()));
    walk(tree, |node, ancestors| finder.visit(node, ancestors));
    if finder.holes.iter().any(|hole| !hole.is_right) {
        return Err(finder.holes.into_iter().filter(|hole| hole.is_right).collect());
    }
    for found in &mut finder.collector.found {
        // What was blanked out just before a definition, such as a macro, is part of it.
        let start = parsed[..found.item.start].trim_end_matches([' ', '\t']).len();
        found.item.start = trimmed(text.as_str(), start..found.item.end).start;
        let straddling = first_meeting(attributes, &(found.item.start..found.item.start + 1));
        found.item.start = straddling.map_or(found.item.start, |attribute| attribute.start);
    }
    Ok(finder.collector.finish())
}

/// A node that the walk is inside.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// How many ancestors the node has.
    height: usize,
    /// For a Dockerfile's stage and the like: its scope lasts until another of this level or less, not to the end of its node.
    level: Option<u8>,
    /// The nearest symbol round it, or itself.
    symbol: Option<usize>,
    /// Whether variables here are locals.
    local: bool,
}

struct Finder<'a> {
    text: &'a Text,
    query: &'a Query,
    collector: Collector<'a>,
    scopes: Vec<Scope>,
    /// For each ancestor and the node itself.
    places: Vec<Place>,
    /// The start of a definition that a macro made the grammar cut in two.
    fragment: Option<Range<usize>>,
    holes: Vec<Hole>,
}

/// A node among its siblings.
#[derive(Clone, Copy, Default)]
struct Place {
    /// What the query captures it as.
    role: &'static str,
    /// How many of its named siblings come before it.
    index: usize,
}

impl Finder<'_> {
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        let height = ancestors.len();
        let has_ended = |scope: &mut Scope| {
            scope.height >= height
                || scope.symbol.is_some_and(|index| self.collector.found[index].item.end <= node.start_byte())
        };
        while self.scopes.pop_if(|scope| scope.level.is_none() && has_ended(scope)).is_some() {}
        let scope = self.scopes.last().copied().unwrap_or_default();
        let found = self.query.at(node, self.text.as_str());
        let role = found.as_ref().map_or("", Match::role);
        if let Some(role) = trivia_named(role) {
            self.collector.add_trivia(role, node.byte_range());
            return self.pass_over(node);
        }
        let index = self.places.get(height).map_or(0, |previous| previous.index + 1);
        self.places.truncate(height);
        self.places.push(Place { role, index });
        match (role, found) {
            ("skip", _) => return self.pass_over(node),
            ("wrapper", _) => return true,
            ("local", _) => {
                self.enter(node, true);
                self.scopes.push(Scope { height, level: None, local: true, ..scope });
            }
            (_, Some(found)) if self.scopes.len() < MAX_DEPTH && self.define(&found, node, ancestors).is_some() => {
                return true;
            }
            _ => {}
        }
        // Most of a file is statements of one line, which define nothing worth a name.
        let statement =
            scope.local && height > scope.height + 1 && ancestors.last().is_some_and(|&up| is_multiline(up));
        !statement || is_multiline(node)
    }

    fn holes_in(&mut self, node: Node) -> impl Iterator<Item = &mut Hole> {
        let (start, end) = (node.start_byte(), node.end_byte());
        let first = self.holes.partition_point(|hole| hole.range.start < start);
        self.holes[first..].iter_mut().take_while(move |hole| hole.range.end < end)
    }

    fn enter(&mut self, node: Node, is_local: bool) {
        self.holes_in(node).filter(|hole| !hole.is_comment).for_each(|body| body.is_right = is_local);
    }

    /// For a node in which nothing has a name. Gives `false`, so that the walk stays out.
    fn pass_over(&mut self, node: Node) -> bool {
        self.holes_in(node).for_each(|hole| hole.is_right = true);
        false
    }

    fn define(&mut self, found: &Match, node: Node, ancestors: &[Node]) -> Option<()> {
        let height = ancestors.len();
        let declared = match (found.role(), self.places[..height].last().map(|parent| parent.role)) {
            ("element", Some("list")) => SymbolKind::Key,
            ("member", Some("names")) => SymbolKind::Field,
            (role, _) => kind_named(role)?,
        };
        let wrapped = self.places[..height].iter().rev().take_while(|place| place.role == "wrapper").count();
        let outside = ancestors.get(height - wrapped).copied().unwrap_or(node);
        let mut item = self.joined(outside)?;
        item.end = found.get("last").map_or(item.end, |last| last.end_byte());
        let level = found.setting("level").and_then(|level| level.parse().ok());
        if level.is_some() {
            while let Some(ended) = self.scopes.pop_if(|scope| scope.level >= level) {
                self.collector.found[ended.symbol?].item.end = item.start;
            }
            item.end = self.text.len();
        }
        let scope = self.scopes.last().copied().unwrap_or_default();
        let parent = scope.symbol.map(|index| &self.collector.found[index]);
        let is_data = matches!(declared, SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Field)
            || found.role() == "prototype";
        if (is_data && scope.local) || (declared == SymbolKind::Field && parent.is_none()) {
            return None;
        }
        let (names, name) = match found.role() {
            "element" => (vec![self.places[height].index.to_string()], None),
            _ => names::of(found, self.query, self.text.as_str()).map(|(names, range)| (names, Some(range)))?,
        };
        let marks = marks(found);
        if let Some(parent) = parent.filter(|parent| marks.shares_body(&parent.marks)) {
            // `typedef struct a {…} b` is one definition with two names.
            let path = [&parent.path[..parent.path.len() - 1], &names].concat();
            if path != parent.path {
                let item = parent.item.clone();
                self.collector.found.push(Found { path, kind: SymbolKind::Field, name, item, marks, ..*parent });
            }
            return None;
        }
        let is_minor = scope.local && self.text.lines_of(&item).count() == 1 && found.setting("minor").is_some();
        let kind = if is_minor { SymbolKind::Field } else { declared };
        let extends = found.role() == "prototype" || found.setting("extends").is_some();
        let symbol =
            self.collector.add(scope.symbol, Found { path: names, kind, depth: 0, extends, name, item, marks })?;
        let local = is_minor || matches!(kind, SymbolKind::Function | SymbolKind::Method);
        self.enter(node, local);
        self.scopes.push(Scope { height, level, symbol: Some(symbol), local });
        Some(())
    }

    /// What `node` covers, with any fragment just before it. `None` if it is itself a fragment: mere words, and no `;`.
    ///
    /// ```text
    /// EXPORT int        the grammar ends a declaration here
    /// CALL f(void) {    and the function takes it in
    /// ```
    fn joined(&mut self, node: Node) -> Option<Range<usize>> {
        let mut item = node.byte_range();
        if let Some(fragment) = self.fragment.take().filter(|fragment| fragment.end <= item.start) {
            let gap = &self.text[fragment.end..item.start];
            if gap.trim_start().is_empty() && !has_blank_line(gap) {
                item.start = fragment.start;
            }
        }
        let is_cut =
            node.has_error() && node.child(node.child_count().checked_sub(1)?).is_some_and(|last| last.is_missing());
        let is_words = || {
            self.text[node.byte_range()].bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_ \t\n*".contains(&byte))
        };
        self.fragment = (is_cut && is_words()).then(|| item.clone());
        self.fragment.is_none().then_some(item)
    }
}

fn kind_named(capture: &str) -> Option<SymbolKind> {
    Some(match capture {
        "module" => SymbolKind::Module,
        "class" => SymbolKind::Class,
        "struct" => SymbolKind::Struct,
        "enum" => SymbolKind::Enum,
        "interface" => SymbolKind::Interface,
        "type" => SymbolKind::Type,
        "function" | "prototype" => SymbolKind::Function,
        "method" => SymbolKind::Method,
        "constant" => SymbolKind::Constant,
        "variable" => SymbolKind::Variable,
        "field" => SymbolKind::Field,
        "key" => SymbolKind::Key,
        _ => return None,
    })
}

fn trivia_named(capture: &str) -> Option<Role> {
    Some(match capture {
        "comment" => Role::Comment,
        "doc" => Role::Doc,
        "attribute" => Role::Attribute,
        "header" => Role::Header,
        "trailer" => Role::Trailer,
        _ => return None,
    })
}

fn marks(found: &Match) -> Marks {
    let (open, close) = match found.get("body").map(inside) {
        Some(body) => (Some(body.start), Some(body.end)),
        None => (found.get("open").map(|open| open.end_byte()), found.get("close").map(|close| close.start_byte())),
    };
    let omitted = found.all("omit").map(|node| node.byte_range()).collect();
    Marks { open, close, omitted, signature_end: found.get("signature").map(|signature| signature.end_byte()) }
}

/// What is between the brackets that a node starts and ends with, or else all of it.
fn inside(body: Node) -> Range<usize> {
    let ends = body.child(0).and_then(|first| Some((first, body.child(body.child_count() - 1)?)));
    ends.filter(|(first, last)| {
        matches!((first.kind(), last.kind()), ("{", "}") | ("(", ")") | ("[", "]") | ("do", "end"))
    })
    .map_or_else(|| body.byte_range(), |(first, last)| first.end_byte()..last.start_byte())
}
