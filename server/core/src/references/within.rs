//! Renames that stay in one file: by spelling, and within places.

use std::collections::BTreeSet;
use std::ops::Range;

use super::index::{BindingId, Expr, Form, Index, Kind, Kinds, NOTHING, Use};
use super::indexer::{self, Extent};
use super::names::words;
use super::receiver::receiver;
use super::rename::{Clash, Renamed};
use super::site::Part;
use crate::edit::Replacement;
use crate::syntax::Source;

/// A rename within places.
#[derive(Default)]
pub struct Within {
    pub replacements: Vec<Replacement>,
    /// Where the name stays although it is in the places, or means what was renamed.
    pub left: Vec<usize>,
    pub clash: Option<Clash>,
    /// The path of a renamed parameter that callers may pass by keyword.
    pub keyword: Option<Vec<String>>,
}

fn index(source: &Source, name: &str) -> Option<Index> {
    indexer::index(source, name, &words(source.text().as_str(), name), Extent::Skeleton)
}

/// The strings that are code, beside the `known` identifiers: Python's `__all__` and quoted annotations.
pub fn quoted(source: &Source, name: &str, known: &[Range<usize>]) -> Vec<Range<usize>> {
    let text = source.text().as_str();
    let may_have = source.language().is_some_and(|language| language.scopes.contains("@quoted"));
    let Some(index) = (may_have && known.len() < words(text, name).len()).then(|| index(source, name)).flatten() else {
        return Vec::new();
    };
    let is_code = |each: &&Use| match index.exprs[each.expr] {
        _ if known.binary_search_by_key(&each.range.start, |known| known.start).is_ok() => false,
        Expr::Member { of, .. } => matches!(index.exprs[of], Expr::Scope(_)) || text[..each.range.start].ends_with('.'),
        _ => each.form == Form::Name,
    };
    index.uses.iter().filter(is_code).map(|each| each.range.clone()).collect()
}

/// Renames what `places` define as `old`; if they define none, the bare name; and if that is not there, members.
/// `None` if the text has no identifiers.
///
/// ```text
/// def f(n): g(n=n, k=x.n)      def f(m): g(n=m, k=x.n)
/// g(n, x.n)                    g(m, x.n)
/// x.n(1)                       x.m(1)
/// ```
pub fn rename(source: &Source, places: &[Range<usize>], old: &str, new: &str) -> Option<Within> {
    let text = source.text().as_str();
    let is_inside = |range: &Range<usize>| places.iter().any(|place| place.contains(&range.start));
    let (mut renamed, mut within) = (Renamed::default(), Within::default());
    let Some(index) = index(source, old) else { return without_scopes(source, is_inside, old, new) };
    let is_own = |&id: &BindingId| {
        let binding = &index.bindings[id];
        // A method that sets `self.size = size` does not own the field.
        is_inside(&binding.name) && (binding.kind != Kind::Field || is_inside(&index.scopes[binding.scope].range))
    };
    let defines = |each: &&Use| each.form == Form::Definition && index.bound(each.expr).iter().any(is_own);
    let own: BTreeSet<BindingId> = index.uses.iter().filter(defines).flat_map(|each| index.bound(each.expr)).collect();
    let is_bare = |each: &Use| matches!(each.form, Form::Name | Form::Token);
    let has_bare = index.uses.iter().any(|each| is_inside(&each.range) && is_bare(each));
    let has_member = own.iter().any(|&id| index.is_member(&index.bindings[id]));
    let is_own_keyword = |each: &Use| match index.exprs[each.expr] {
        Expr::Keyword { callee, .. } => own.iter().any(|&id| {
            let binding = &index.bindings[id];
            binding.kind == Kind::Parameter
                && index.last_name(callee) == Some(&index.scopes[binding.scope].name)
                && is_own_callee(&index, callee)
        }),
        _ => false,
    };
    for each in index.uses.iter().filter(|each| each.expr != NOTHING && each.form != Form::Path) {
        let is_variable = match each.form {
            Form::Definition if !own.is_empty() => index.bound(each.expr).iter().any(|id| own.contains(id)),
            _ if own.is_empty() => is_bare(each) || !has_bare,
            _ => index.bound(each.expr).iter().any(|id| own.contains(id)) || is_own_keyword(each),
        };
        let is_key = has_member || (own.is_empty() && !has_bare);
        let part = match each.shorthand {
            Some((start, _)) if is_variable && !is_key => Part::Value(start),
            Some((start, _)) if is_key && !is_variable => Part::Key(start),
            _ => Part::Whole,
        };
        let is_meant =
            is_variable || (is_key && (matches!(each.form, Form::Member | Form::Key) || part != Part::Whole));
        match (is_inside(&each.range), is_meant) {
            (true, true) => renamed.push(text, each.range.clone(), part, new),
            (false, true) if !own.is_empty() => within.left.push(each.range.start),
            _ => {}
        }
    }
    let parameter = own.iter().map(|&id| &index.bindings[id]).find(|binding| binding.kind == Kind::Parameter);
    within.keyword = parameter.filter(|_| index.dialect.has("keywords")).map(|binding| index.path(binding.scope));
    within.clash = (!own.is_empty()).then(|| clash(source, &renamed, old, new)).flatten();
    within.replacements = renamed.replacements;
    Some(within)
}

/// The bare names in the places, or if there are none, the members.
fn without_scopes(
    source: &Source,
    is_inside: impl Fn(&Range<usize>) -> bool + Copy,
    old: &str,
    new: &str,
) -> Option<Within> {
    let (text, mut within) = (source.text().as_str(), Within::default());
    let all: Vec<Range<usize>> = source.identifiers(old)?.into_iter().filter(is_inside).collect();
    let is_bare = |range: &Range<usize>| receiver(text, range) == old;
    let has_bare = all.iter().any(is_bare);
    let (picked, left): (Vec<_>, Vec<_>) = all.into_iter().partition(|range| !has_bare || is_bare(range));
    within.replacements = picked.into_iter().map(|range| Replacement::new(range, new)).collect();
    within.left = left.into_iter().map(|range| range.start).collect();
    let rivals = crate::lookup::rivals(source, old, new).into_iter();
    within.clash = rivals.filter(is_inside).map(|rival| Clash::Defined(rival.start)).next();
    Some(within)
}

/// `walk(…)` or `self.walk(…)`, but not `os.walk(…)`.
fn is_own_callee(index: &Index, callee: usize) -> bool {
    match index.exprs[callee] {
        Expr::Member { of, .. } => matches!(index.last_name(of), Some("self" | "cls")),
        _ => index.bound(callee).iter().any(|&id| index.bindings[id].kind == Kind::Function),
    }
}

/// Whether the new name binds renamed and other identifiers together.
fn clash(source: &Source, renamed: &Renamed, old: &str, new: &str) -> Option<Clash> {
    // In lower case, `<Tag>` would be one of HTML's.
    let loses_its_capital = old.starts_with(char::is_uppercase) && new.starts_with(char::is_lowercase);
    if !loses_its_capital && words(source.text().as_str(), new).is_empty() {
        return None;
    }
    let index = index(&renamed.apply(source), new)?;
    let is_renamed = |&id: &BindingId| renamed.wrote(index.bindings[id].name.start).is_some();
    let clashes = index.uses.iter().filter_map(|each| {
        let (bound, at) = (index.bound(each.expr), || renamed.before(each.range.start));
        match (renamed.wrote(each.range.start), each.form) {
            (None, Form::Definition) => {
                let binding = &index.bindings[*bound.first()?];
                let is_method = |kind| kind == Kind::Method && index.dialect.has("namespaces");
                let rivals =
                    |id: &BindingId| is_renamed(id) && is_method(index.bindings[*id].kind) == is_method(binding.kind);
                let may_shadow = binding.is_ordered && index.dialect.has("shadowing");
                (!may_shadow && index.named(binding.scope, new, Kinds::ALL).any(|id| rivals(&id)))
                    .then(|| Clash::Defined(at()))
            }
            (None, _) => bound.iter().any(is_renamed).then(|| Clash::Captures(at())),
            (Some(_), _) if each.expr == NOTHING => Some(Clash::Reserved(at())),
            (Some(_), _) => (!bound.iter().all(is_renamed)).then(|| Clash::Hidden(at())),
        }
    });
    clashes.min_by_key(|clash| !matches!(clash, Clash::Defined(_)))
}
