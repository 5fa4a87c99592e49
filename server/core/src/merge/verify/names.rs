//! A name that one side renamed or deleted throughout, and that the other side has newly used: `os.sync()` with no `import os`.

use std::ops::Range;

use rustc_hash::FxHashMap;
use stet_grammars::Spacing;

use super::origins::Origins;
use crate::merge::outcome::Reason;
use crate::merge::sides::{LIVE, OURS, Sides};
use crate::merge::version::{Kind, Version};
use crate::words::is_word;

/// A name, and the id of the function to which it is local.
type Binding<'a> = (&'a str, Option<u64>);

/// The first such use in `result`.
pub fn undefined(sides: &Sides, origins: &Origins, result: &Version) -> Option<(usize, Reason)> {
    let base = sides.base;
    // For each name: the side that removed it, and its first use if all are the other side's.
    let mut removed: FxHashMap<Binding, (usize, Option<usize>)> = FxHashMap::default();
    for (at, function) in definitions(base) {
        let binding = (bound_name(base, at), function.and_then(|node| merged_name(sides, node)));
        match [sides.base_to_ours, sides.base_to_live].map(|side| side.new_token(at).is_some()) {
            [false, true] if binding.1.is_some() || !sides.renamed.contains(&binding.0) => {
                removed.insert(binding, (OURS, None))
            }
            [true, false] => removed.insert(binding, (LIVE, None)),
            _ => None,
        };
    }
    if removed.is_empty() {
        return None;
    }
    // To whoever still saw a local `a`, `a = 1` was a use of it.
    let is_assigned = |at: usize| {
        let node = result.owner(at);
        result.code(node).start == at && result.statement(node) == node && result.spelling(at + 1) == "="
    };
    for (at, function) in definitions(result) {
        for scope in [None, function.filter(|_| !is_assigned(at)).and_then(|node| name(result, node))] {
            removed.remove(&(bound_name(result, at), scope));
        }
    }
    for (at, used) in (0..result.tokens.len()).flat_map(|at| used_names(result, at).map(move |name| (at, name))) {
        let is_field = matches!(result.spelling(at.wrapping_sub(1)), "." | "::" | "->");
        let is_own_field = is_field && matches!(result.spelling(at.wrapping_sub(2)), "self" | "this" | "Self");
        let is_label = matches!(result.spelling(at + 1), "=" | ":");
        // `import a`, `for a in` and `(a) =>` define it too.
        let closer = result.opener(at).and_then(|opener| result.tokens[opener].mate()).unwrap_or(at);
        let may_define = || {
            let is_bound = result.is_boundary(at + 1) || result.is(at + 1, Kind::Keyword);
            result.is(at, Kind::Name) && result.is(at.wrapping_sub(1), Kind::Keyword) && is_bound
                || [at, closer].iter().any(|at| result.spelling(at + 1) == "=>")
        };
        for scope in [None, function(result, result.owner(at)).and_then(|node| name(result, node))] {
            let binding = (used, scope);
            let is_label = is_label && !(scope.is_some() && is_assigned(at));
            match removed.get_mut(&binding) {
                Some(_) if is_field && !(is_own_field && scope.is_none()) || is_label && !may_define() => {}
                Some((side, _)) if origins.of(at)[*side].is_some() || may_define() => _ = removed.remove(&binding),
                Some((_, first)) => _ = first.get_or_insert(at),
                None => {}
            }
        }
    }
    let (at, name) = removed.into_iter().filter_map(|((name, _), (_, first))| Some((first?, name))).min()?;
    Some((at, Reason::Undefined(name.to_owned())))
}

/// A name itself, or those that a string has in braces, as `f"{size}"` does.
fn used_names<'a>(version: &Version<'a>, token: usize) -> impl Iterator<Item = &'a str> + use<'a> {
    let spelling = if version.tokens[token].is_comment { "" } else { version.spelling(token) };
    let fields = if version.is(token, Kind::String) { spelling } else { "" }.split('{').skip(1);
    let inside = fields.filter_map(|field| field.split(|each| !is_word(each)).next());
    version.is(token, Kind::Name).then_some(spelling).into_iter().chain(inside)
}

/// Go's `import "net/http"` brings in `http`.
fn bound_name<'a>(version: &Version<'a>, token: usize) -> &'a str {
    version.spelling(token).trim_end_matches('"').rsplit(['/', '"']).next().unwrap_or_default()
}

/// The names of symbols, imports, parameters and variables, each with the function to which it is local.
fn definitions<'a>(version: &'a Version) -> impl Iterator<Item = (usize, Option<usize>)> + 'a {
    let has_import_groups = version.source.language().is_some_and(|language| language.import_groups);
    (1..version.nodes.len()).filter(|_| version.is_code()).flat_map(move |node| {
        let (this, head) = (&version.nodes[node], version.head(node));
        let is_variable =
            |key: &Range<usize>| version.statement(node) == node && matches!(version.spelling(key.end), "=" | ":=");
        let names: Vec<usize> = match &this.name {
            Some((name, _)) if !this.extends => vec![version.token_from(name.start)],
            None if version.is_import(node) && has_import_groups => {
                Vec::from_iter(head.clone().find(|&at| version.tokens[at].is_word() && !version.is(at, Kind::Keyword)))
            }
            None if version.is_import(node) => imported(version, node).collect(),
            _ => match version.key(head.clone()).filter(is_variable) {
                Some(key) => key.clone().filter(|&at| at + 1 == key.end || version.follows_comma(at + 1)).collect(),
                None => Vec::new(),
            },
        };
        let parameters = head.filter(move |&at| {
            let starts = version.follows_comma(at) || version.spelling(at.wrapping_sub(1)) == "(";
            this.name.is_some()
                && this.is_local
                && starts
                && (version.is_boundary(at + 1) || matches!(version.spelling(at + 1), ":" | "="))
        });
        let names = names.into_iter().map(move |at| (at, function(version, this.parent)));
        let all = names.chain(parameters.map(move |at| (at, function(version, node))));
        // Java's `import a.B` brings in `B`, but Python's brings in `a`.
        let binds_last = version.spacing == Spacing::Free && version.is_import(node);
        all.filter(move |&(at, _)| {
            (version.is(at, Kind::Name) || has_import_groups && version.is(at, Kind::String))
                && (binds_last || version.spelling(at.wrapping_sub(1)) != ".")
        })
    })
}

/// The outermost function round `node`.
fn function(version: &Version, node: usize) -> Option<usize> {
    version.ancestors(node).take_while(|&node| version.nodes[node].is_local).last()
}

fn name(version: &Version, node: usize) -> Option<u64> {
    Some(version.nodes[node].name.as_ref()?.1)
}

/// The name of one of the snapshot's functions, which either side may have changed.
fn merged_name(Sides { base, ours, live, base_to_ours, base_to_live, .. }: &Sides, node: usize) -> Option<u64> {
    let old = name(base, node)?;
    let names = [(ours, base_to_ours), (live, base_to_live)].map(|(version, side)| {
        let by_lines = || function(version, version.owner(base.code(node).find_map(|at| side.new_token(at))?));
        name(version, side.new_node(node).or_else(by_lines)?)
    });
    Some(names.into_iter().flatten().find(|&new| new != old).unwrap_or(old))
}

/// The names that an import or the like brings in: those that end it, or an item of it.
pub fn imported(version: &Version, node: usize) -> impl Iterator<Item = usize> {
    let code = version.code(node);
    let ends_item = move |at: usize| {
        at + 1 == version.code(node).end
            || version.follows_comma(at + 1)
            || matches!(version.spelling(at + 1), "}" | ")" | ";")
            || version.is(at + 2, Kind::String) && at + 3 == version.code(node).end
    };
    code.filter(move |&at| version.is(at, Kind::Name) && !version.tokens[at].is_comment && ends_item(at))
}
