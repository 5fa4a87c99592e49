//! What a merge can break although each side is sound: a name defined twice, code that stands twice, a statement behind
//! a `return`, and a statement that runs on into the next, for want of braces or a semicolon.

use std::ops::Range;

use rustc_hash::FxHashMap;
use stet_grammars::{Optional, Spacing};

use super::names::imported;
use super::origins::Origins;
use crate::merge::outcome::{Faults, Reason};
use crate::merge::version::{Kind, Node, Version, hash};

/// A shorter block, such as `if err != nil { return err }`, may be added twice by chance.
const LEAST_REPEATED_TOKENS: usize = 16;

struct Defect {
    /// The same for the same defect in another version.
    id: u64,
    nodes: [usize; 2],
    reason: Reason,
}

/// Each defect may be in `result` as often as the two sides together have it, and no more.
pub fn new_in(origins: &Origins, result: &Version) -> Faults {
    let found = of(result);
    let mut counts: FxHashMap<u64, [usize; 4]> = FxHashMap::default();
    found.iter().for_each(|defect| counts.entry(defect.id).or_default()[3] += 1);
    for (side, version) in origins.versions.into_iter().enumerate().filter(|_| !found.is_empty()) {
        of(version).iter().for_each(|defect| counts.entry(defect.id).or_default()[side] += 1);
    }
    let is_new = |defect: &&Defect| matches!(counts[&defect.id], [base, ours, live, merged] if merged > live + ours.saturating_sub(base));
    // The others of its kind were there before.
    let blamed = found
        .iter()
        .filter(is_new)
        .flat_map(|defect| defect.nodes.map(|node| (origins.nearest(&result.code(node)), defect)));
    blamed
        .min_by_key(|((distance, _), _)| *distance)
        .map(|((_, hunk), defect)| (hunk, defect.reason.clone()))
        .into_iter()
        .collect()
}

/// Whether a head such as `if (a)` has no braces, and so takes one statement, but has none or several under it.
fn lacks_braces(version: &Version, node: usize) -> bool {
    let (head, children) = (version.head(node), &version.nodes[node].children);
    let is_bare = version.spacing == Spacing::Free
        && head.len() > 2
        && version.is(head.start, Kind::Keyword)
        && version.spelling(head.start + 1) == "("
        && version.tokens[head.start + 1].mate() == Some(head.end - 1);
    is_bare && {
        let end = version.own(node).nth(1).map_or(usize::MAX, |run| run.start);
        let statements = children.iter().filter(|&&child| {
            version.nodes[child].tokens.start < end && !version.is_comment(child) && version.statement(child) == child
        });
        statements.count() != 1
    }
}

/// Whether a line that starts with a bracket runs on from the one before, as `a()` / `[1].map(f)` does in JavaScript.
fn lacks_semicolon(version: &Version, node: usize) -> bool {
    let (first, is_script) = (
        version.nodes[node].tokens.start,
        version.source.language().is_some_and(|language| language.optional.contains(&Optional::Semicolons)),
    );
    let follows_value = first > 0
        && !version.tokens[first - 1].is_comment
        && (version.tokens[first - 1].is_word() || matches!(version.spelling(first - 1), ")" | "]"));
    is_script
        && follows_value
        && version.spelling(first).starts_with(['(', '[', '`'])
        && !version.text[version.gap(first)].contains(';')
}

/// Code that stands twice: a long statement within one block, a block in one with the same head, or an item in a row.
fn repeats(version: &Version) -> Vec<Defect> {
    let (mut found, mut first) = (Vec::new(), FxHashMap::default());
    let mut add = |id: u64, nodes: [usize; 2]| found.push(Defect { id, nodes, reason: Reason::Rival });
    for (node, this) in version.nodes.iter().enumerate().skip(1) {
        let is_long = this.tokens.len() >= LEAST_REPEATED_TOKENS && !this.children.is_empty();
        if is_long && !version.is_comment(node) && version.statement(node) == node {
            // If it is all that its parent holds, the parents are two versions of one block.
            let is_block = |outer: &Node| outer.name.is_some() || outer.children.len() > 1;
            let mut outers = version.ancestors(node).map(|inner| &version.nodes[inner]);
            let block = outers.find(|inner| is_block(&version.nodes[inner.parent])).map(Node::block);
            if let Some(earlier) = first.insert((block, version.hashes[node]), node) {
                add(version.hashes[node], [earlier, node]);
            }
        }
        if !this.children.is_empty() && version.signature(node) == version.signature(this.parent) {
            add(version.hash(version.head(node)), [this.parent, node]);
        }
    }
    let is_item =
        |at: usize| version.tokens[at].is_word() && !version.is(at, Kind::Number) && version.is_boundary(at + 1);
    for at in (1..version.tokens.len()).filter(|&at| version.tokens[at].follows_comma && is_item(at)) {
        if version.tokens[at].id == version.tokens[at - 1].id && version.is_boundary(at - 1) {
            add(version.tokens[at].id, [version.owner(at - 1), version.owner(at)]);
        }
    }
    found
}

fn of(version: &Version) -> Vec<Defect> {
    let exits = version.source.language().map_or(&[][..], |language| language.exits);
    let is_exit = |node: usize| {
        let code = version.code(node);
        // Ruby's `return if done`, and the shell's `exit || true`, may go on.
        let has_condition = version.spacing == Spacing::Literal
            && code
                .clone()
                .skip(1)
                .any(|at| version.is(at, Kind::Keyword) || version.spelling(at).starts_with(['&', '|']));
        let is_assigned = version.key(code.clone()).is_some_and(|key| key.len() == 1);
        exits.contains(&version.spelling(code.start))
            && version.statement(node) == node
            && !has_condition
            && !is_assigned
    };
    // `case 2:` and `#else` are reached from elsewhere.
    let is_label = |node: usize| {
        let code = version.code(node);
        version.spelling(code.start).starts_with('#')
            || version.spacing == Spacing::Free && version.key(code).is_some_and(|key| version.spelling(key.end) == ":")
    };
    let mut found: Vec<Defect> = (1..version.nodes.len())
        .filter(|&node| lacks_braces(version, node) || lacks_semicolon(version, node))
        .map(|node| Defect { id: 1, nodes: [node; 2], reason: Reason::Changed })
        .collect();
    found.extend(repeats(version));
    // One statement may have several clauses, and each has its own names.
    let mut defined = FxHashMap::default();
    for block in version.nodes.iter().filter(|block| !block.children.is_empty()) {
        let statements: Vec<usize> = block.children.iter().copied().filter(|&node| !version.is_comment(node)).collect();
        for pair in statements
            .windows(2)
            .filter(|pair| is_exit(pair[0]) && !is_label(pair[1]) && version.nodes[pair[1]].name.is_none())
        {
            // Another branch of the same statement starts afresh.
            if version.tokens[version.nodes[pair[0]].tokens.end..version.nodes[pair[1]].tokens.start]
                .iter()
                .all(|token| token.is_comment)
            {
                found.push(Defect { id: 0, nodes: [pair[0], pair[1]], reason: Reason::Unreachable });
            }
        }
        defined.clear();
        for &node in &statements {
            let (code, this) = (version.code(node), &version.nodes[node]);
            // `x = 1` may follow `x = 2`. But a key, a label, an attribute or `let x` stands once.
            let stands_once = |key: &Range<usize>| {
                let is_long = version.words(key.clone()).count() > 1;
                let is_attribute = version.spelling(key.end) == "=" && version.gap(key.end).is_empty();
                let is_item = version.opener(code.start).is_some() && version.are_items(&code);
                let is_setting = version.spelling(key.end) == ":="
                    || version.spelling(key.start) == "["
                    || version.source.language().is_none();
                is_item
                    || if version.has_body(node) {
                        is_long && is_label(node)
                    } else {
                        is_long || is_attribute || is_setting
                    }
            };
            let names = match (&this.name, version.key(code.clone()).filter(stands_once)) {
                // A type has any number of `impl A`, but one `impl B for A`, whatever its bounds.
                (Some((name, _)), _) if this.extends => {
                    let head = version.head(node);
                    let end =
                        head.clone().find(|&at| matches!(version.spelling(at), "where" | "{")).unwrap_or(head.end);
                    if (head.start..end).filter(|&at| version.is(at, Kind::Keyword)).count() < 2 {
                        continue;
                    }
                    vec![(version.hash(head.start..end), name.clone())]
                }
                // Overloads share a name, but not a head.
                (Some((name, id)), _) => {
                    vec![(*id, name.clone()), (hash((id, version.hash(version.head(node)))), name.clone())]
                }
                (None, Some(key)) => vec![(version.hash(key.clone()), version.bytes(&key))],
                (None, None) if version.is_declaration(node) => {
                    let names =
                        imported(version, node).map(|at| (hash(version.spelling(at)), version.tokens[at].bytes()));
                    names.chain([(version.hashes[node], version.bytes(&version.head(node)))]).collect()
                }
                (None, None) => continue,
            };
            for (id, name) in names {
                let first = defined.insert((id, version.tokens[code.start].opener(), this.block()), node);
                found.extend(first.map(|first| Defect {
                    id,
                    nodes: [first, node],
                    reason: Reason::Defined(version.text[name].to_owned()),
                }));
            }
        }
    }
    found
}
