//! Matches tree-sitter queries against one node at a time.
//!
//! Compiling a query with tree-sitter analyses the whole parse table, which for most grammars takes longer than all the
//! rest of a call. This matcher needs no analysis, and lets its caller leave out subtrees. It differs in two ways: only
//! the first pattern that matches a node counts, and a child pattern takes the first child that fits.

mod pattern;

use rustc_hash::FxHashMap;
use stet_grammars::Language;
use tree_sitter::{Node, TreeCursor};

use pattern::{Pattern, Rule, Shape};

pub struct Query {
    rules: Vec<Rule>,
    /// For each kind of node, by id, the rules that may match it.
    by_kind: Vec<Vec<usize>>,
}

pub struct Match<'query, 'tree> {
    rule: &'query Rule,
    /// Inner captures come before outer ones.
    captures: Vec<(&'static str, Node<'tree>)>,
}

impl Query {
    pub fn new(language: &Language, source: &'static str) -> Self {
        let rules = pattern::rules(source);
        let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, rule) in rules.iter().enumerate() {
            rule.pattern.kinds().into_iter().for_each(|kind| by_name.entry(kind).or_default().push(index));
        }
        let grammar = (language.grammar)();
        let candidates = |id| by_name.get(grammar.node_kind_for_id(id)?).cloned();
        let by_kind = (0..grammar.node_kind_count() as u16).map(|id| candidates(id).unwrap_or_default()).collect();
        Self { rules, by_kind }
    }

    /// Whether every pattern is for nodes of this one's kind.
    pub fn is_only_for(&self, node: Node) -> bool {
        self.rules.iter().all(|rule| rule.pattern.kinds() == [node.kind()])
    }

    /// The first pattern that matches `node`.
    pub fn at<'tree>(&self, node: Node<'tree>, text: &str) -> Option<Match<'_, 'tree>> {
        self.by_kind.get(usize::from(node.kind_id()))?.iter().find_map(|&index| {
            let mut found = Match { rule: &self.rules[index], captures: Vec::new() };
            let fits = found.matches(&self.rules[index].pattern, node, None, text);
            let spelling = |capture| found.get(capture).and_then(|node| text.get(node.byte_range()));
            let starts = |(capture, prefix)| spelling(capture).is_some_and(|own| own.starts_with(prefix));
            let fits = fits && found.rule.prefix.is_none_or(starts);
            (fits && found.rule.different.is_none_or(|(one, other)| spelling(one) != spelling(other))).then_some(found)
        })
    }
}

impl<'tree> Match<'_, 'tree> {
    /// The name of the outermost capture.
    pub fn role(&self) -> &'static str {
        self.captures.last().map_or("", |capture| capture.0)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = Node<'tree>> {
        self.captures.iter().filter(move |capture| capture.0 == name).map(|capture| capture.1)
    }

    /// The last node captured as `name`.
    pub fn get(&self, name: &str) -> Option<Node<'tree>> {
        self.all(name).last()
    }

    pub fn setting(&self, key: &str) -> Option<&'static str> {
        self.rule.settings.iter().find(|setting| setting.0 == key).map(|setting| setting.1)
    }

    /// Adds captures only if it matches. `at` is a cursor on `node`, for its field.
    /// Recursion is as deep as the pattern, whatever the tree.
    fn matches(&mut self, pattern: &Pattern, node: Node<'tree>, at: Option<&TreeCursor>, text: &str) -> bool {
        let before = self.captures.len();
        let fits = pattern.field.is_none_or(|wanted| at.and_then(TreeCursor::field_name) == Some(wanted))
            && match &pattern.shape {
                Shape::Any => true,
                Shape::Token(kind) => !node.is_named() && node.kind() == *kind,
                Shape::Either(choices) => choices.iter().any(|choice| self.matches(choice, node, at, text)),
                Shape::Node { kind, children, closed } => {
                    node.is_named()
                        && (node.kind() == *kind || (*kind == "_" && !node.is_extra()))
                        && (children.is_empty() || self.children_match(children, *closed, node, text))
                }
            };
        let mut wanted = self.rule.texts.iter().filter(|(capture, _)| pattern.captures.contains(capture));
        let fits = fits && wanted.all(|(_, texts)| text.get(node.byte_range()).is_some_and(|own| texts.contains(&own)));
        if fits {
            self.captures.extend(pattern.captures.iter().map(|&name| (name, node)));
        } else {
            self.captures.truncate(before);
        }
        fits
    }

    fn children_match(&mut self, patterns: &[Pattern], closed: bool, node: Node<'tree>, text: &str) -> bool {
        let counts = |child: Node| child.is_named() && !child.is_extra();
        let mut cursor = node.walk();
        let mut more = cursor.goto_first_child();
        for pattern in patterns {
            let resume = pattern.optional.then(|| (cursor.clone(), more));
            let mut found = false;
            while more && (!found || pattern.repeated) {
                let child = cursor.node();
                found |= self.matches(pattern, child, Some(&cursor), text);
                more = (found || !(pattern.anchored && counts(child))) && cursor.goto_next_sibling();
            }
            match resume {
                _ if found => {}
                Some(earlier) => (cursor, more) = earlier,
                None => return false,
            }
        }
        while closed && more {
            if counts(cursor.node()) {
                return false;
            }
            more = cursor.goto_next_sibling();
        }
        true
    }
}
