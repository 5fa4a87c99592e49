//! Finds a text's symbols: one walk of the tree, steered by the language's `symbols.scm`.

mod names;
mod parts;
mod signature;
mod trivia;

use std::ops::Range;

use stet_grammars::Guard;
use tree_sitter::{Node, Tree};

use super::parse::{is_multiline, parse, walk};
use super::query::{Match, Query};
use super::ranges::{Shifts, trimmed};
use super::rules::Rules;
use super::skeleton::Shortened;
use super::{Source, Symbol, SymbolKind, Unparsed, misread, python, skeleton};
use crate::text::Text;
use parts::Marks;
use trivia::Trivia;

/// Symbols nested deeper than this have no name.
const MAX_DEPTH: usize = 32;

pub fn find(source: &Source, rules: &Rules) -> Result<Vec<Symbol>, Unparsed> {
    let (language, text) = (rules.language, source.text());
    let in_place = Reader { query: rules.symbols(), spelled: text.as_str(), shifts: &Shifts::default() };
    let simpler = match language.guard {
        Guard::Python => python::skeleton(text.as_str())?,
        // A macro can turn a class into a function with no error to show for it.
        Guard::Brackets => misread::respelled(rules, text, |_| true),
        _ => None,
    };
    if let Some(simpler) = simpler {
        return Ok(in_tree(&parse(language, &simpler, None)?, &simpler, text, in_place));
    }
    // Only a clean tree is sure to agree with the skeleton, and a text should have one reading.
    if source.clean_tree_at_hand().is_none()
        && let Some(Shortened { short, tree, shifts }) = skeleton::of(rules, text)
    {
        return Ok(in_tree(&tree, text.as_str(), text, Reader { spelled: &short, shifts: &shifts, ..in_place }));
    }
    let tree = source.parsed(language)?;
    Ok(match misread::mended(rules, text, tree) {
        Some((respelled, tree)) => in_tree(&tree, &respelled, text, in_place),
        None => in_tree(tree, text.as_str(), text, in_place),
    })
}

/// Reads the nodes of a tree, which may be that of a shortened text.
#[derive(Clone, Copy)]
struct Reader<'a> {
    query: &'a Query,
    /// The text that the nodes' own offsets are in.
    spelled: &'a str,
    shifts: &'a Shifts,
}

impl<'a> Reader<'a> {
    fn matched<'tree>(self, node: Node<'tree>) -> Option<Match<'a, 'tree>> {
        self.query.at(node, self.spelled)
    }

    /// Where `node` is in the whole text.
    fn range(self, node: Node) -> Range<usize> {
        self.shifts.original(node.start_byte())..self.shifts.original(node.end_byte())
    }
}

/// `parsed` is `text`, with any parts that were overwritten for the parser.
fn in_tree(tree: &Tree, parsed: &str, text: &Text, reader: Reader) -> Vec<Symbol> {
    let mut finder = Finder {
        text,
        reader,
        found: Vec::new(),
        scopes: Vec::new(),
        places: Vec::new(),
        trivia: Trivia::default(),
        fragment: None,
    };
    walk(tree, |node, ancestors| finder.visit(node, ancestors));
    finder.trivia.mark_header(text);
    let symbols = finder.found.into_iter().map(|mut found| {
        // What was blanked out just before a definition, such as a macro, is part of it.
        let start = parsed[..found.item.start].trim_end_matches([' ', '\t']).len();
        found.item.start = trimmed(text.as_str(), start..found.item.end).start;
        parts::symbol(found, text, &finder.trivia)
    });
    symbols.collect()
}

/// A definition as the walk meets it, before the comments round it are known.
struct Found {
    path: Vec<String>,
    kind: SymbolKind,
    depth: usize,
    extends: bool,
    /// `None` for an element of a list, which is named by its index.
    name: Option<Range<usize>>,
    item: Range<usize>,
    marks: Marks,
}

/// A node that the walk is inside.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// How many ancestors the node has.
    height: usize,
    /// A heading's level. Its scope lasts until a heading as high, not to the end of its node.
    level: Option<u8>,
    /// The nearest symbol round it, or itself.
    symbol: Option<usize>,
    /// Whether variables here are locals.
    local: bool,
}

struct Finder<'a> {
    text: &'a Text,
    reader: Reader<'a>,
    found: Vec<Found>,
    scopes: Vec<Scope>,
    /// For each ancestor and the node itself.
    places: Vec<Place>,
    trivia: Trivia,
    /// The start of a definition that a macro made the grammar cut in two.
    fragment: Option<Range<usize>>,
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
        while self.scopes.pop_if(|scope| scope.level.is_none() && scope.height >= height).is_some() {}
        let scope = self.scopes.last().copied().unwrap_or_default();
        let found = self.reader.matched(node);
        let role = found.as_ref().map_or("", Match::role);
        if !role.is_empty() && self.trivia.add(role, self.reader.range(node), self.text) {
            return false;
        }
        let index = self.places.get(height).map_or(0, |previous| previous.index + 1);
        self.places.truncate(height);
        self.places.push(Place { role, index });
        match (role, found) {
            ("skip", _) => return false,
            ("wrapper", _) => return true,
            ("local", _) => self.scopes.push(Scope { height, level: None, local: true, ..scope }),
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
        let level = found.setting("level").and_then(|level| level.parse().ok());
        if level.is_some() {
            while let Some(ended) = self.scopes.pop_if(|scope| scope.level >= level) {
                self.found[ended.symbol?].item.end = item.start;
            }
            item.end = self.text.len();
        }
        let scope = self.scopes.last().copied().unwrap_or_default();
        let parent = scope.symbol.map(|index| &self.found[index]);
        let is_data = matches!(declared, SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Field)
            || found.role() == "prototype";
        if (is_data && scope.local) || (declared == SymbolKind::Field && parent.is_none()) {
            return None;
        }
        let (names, name) = match found.role() {
            "element" => (vec![self.places[height].index.to_string()], None),
            _ => names::of(found, self.reader, self.text.as_str()).map(|(names, range)| (names, Some(range)))?,
        };
        let marks = Marks::of(found, self.reader);
        if let Some(parent) = parent.filter(|parent| marks.shares_body(&parent.marks)) {
            // `typedef struct a {…} b` is one definition with two names.
            let path = [&parent.path[..parent.path.len() - 1], &names].concat();
            if path != parent.path {
                let item = parent.item.clone();
                self.found.push(Found { path, kind: SymbolKind::Field, name, item, marks, ..*parent });
            }
            return None;
        }
        let several_lines = self.text.lines_of(&item).count() > 1;
        let is_minor = scope.local && !several_lines && found.setting("minor").is_some();
        let in_element = declared == SymbolKind::Key
            && parent.is_some_and(|parent| parent.name.is_none() || parent.kind == SymbolKind::Field);
        let declared = if is_minor || in_element { SymbolKind::Field } else { declared };
        let kind = kind_in(declared, parent.map(|parent| parent.kind), names.last()?, several_lines);
        let depth = parent.map_or(0, |parent| parent.depth + usize::from(parent.kind != SymbolKind::Field));
        let path = parent.iter().flat_map(|parent| parent.path.clone()).chain(names).take(2 * MAX_DEPTH).collect();
        let local = is_minor || matches!(kind, SymbolKind::Function | SymbolKind::Method);
        self.scopes.push(Scope { height, level, symbol: Some(self.found.len()), local });
        let extends = found.role() == "prototype" || found.setting("extends").is_some();
        self.found.push(Found { path, kind, depth, extends, name, item, marks });
        Some(())
    }

    /// What `node` covers, with any fragment just before it. `None` if it is itself a fragment: mere words, and no `;`.
    fn joined(&mut self, node: Node) -> Option<Range<usize>> {
        let mut item = self.reader.range(node);
        if let Some(fragment) = self.fragment.take().filter(|fragment| fragment.end <= item.start) {
            let gap = &self.text[fragment.end..item.start];
            if gap.trim_start().is_empty() && !trivia::has_blank_line(gap) {
                item.start = fragment.start;
            }
        }
        let is_cut =
            node.has_error() && node.child(node.child_count().checked_sub(1)?).is_some_and(|last| last.is_missing());
        let is_words = || {
            self.text[self.reader.range(node)]
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_ \t\n*".contains(&byte))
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
        "heading" => SymbolKind::Heading,
        _ => return None,
    })
}

/// What a definition is, given where it stands. One-line members become fields, which outlines leave out.
fn kind_in(declared: SymbolKind, parent: Option<SymbolKind>, name: &str, several_lines: bool) -> SymbolKind {
    use SymbolKind::{Class, Constant, Enum, Field, Function, Interface, Key, Method, Module, Struct, Variable};
    match (declared, parent) {
        (Function, Some(Class | Struct | Enum | Interface)) => Method,
        (Variable | Key, Some(parent)) if parent != Module && !several_lines => Field,
        (Variable, _) if name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) => Constant,
        _ => declared,
    }
}
