//! Finding a symbol by name, and naming a symbol so that it is found.

use std::ops::Range;

use super::{Source, Symbol, SymbolKind};
use crate::place::{Place, Problem};
use crate::text::indentation;
use crate::{guess, words};

/// What languages put between the names of a path.
const SEPARATORS: [&str; 5] = [".", "::", ":", "#", "\\"];
const MOST_CANDIDATES: usize = 12;
const MOST_TYPOS: usize = 3;
const SHORT_LINES: usize = 40;

/// The one symbol that `name` means, or the `nth` (from 1) of several.
pub fn find<'a>(source: &'a Source, name: &str, nth: Option<usize>) -> Result<&'a Symbol, Problem> {
    let found = matches(source, name);
    let picked = match nth {
        _ if found.is_empty() => return Err(not_found(source, name)),
        Some(nth) => nth.checked_sub(1).and_then(|index| found.get(index)).copied(),
        None => winner(&found),
    };
    picked.ok_or_else(|| {
        let matching = words::count(found.len(), "symbol");
        format!("`{name}` matches {matching}; pick one:{}", listing(source, &found)).into()
    })
}

/// The one of several namesakes that needs no number.
fn winner<'a>(namesakes: &[&'a Symbol]) -> Option<&'a Symbol> {
    let definitions: Vec<&Symbol> = namesakes.iter().copied().filter(|symbol| !symbol.extends).collect();
    match (namesakes, definitions.as_slice()) {
        ([only], _) | (_, [only]) => Some(only),
        _ => None,
    }
}

/// The place that picks `symbol` and no other.
pub fn selector(source: &Source, symbol: &Symbol) -> String {
    let path = symbol.path.join(".");
    let reads_as_itself = matches!(path.parse(), Ok(Place::Symbol { name, .. }) if name == path);
    let spelled = words::quote(&path, !reads_as_itself || path.contains(',') || path.ends_with(':'));
    let namesakes = matches(source, &path);
    let is_it = |each: &Symbol| std::ptr::eq(each, symbol);
    match namesakes.iter().position(|each| is_it(each)) {
        Some(index) if !winner(&namesakes).is_some_and(is_it) => format!("{spelled}#{}", index + 1),
        _ => spelled.into_owned(),
    }
}

/// The symbols round `offset`, outermost first.
pub fn enclosing(source: &Source, offset: usize) -> impl DoubleEndedIterator<Item = &Symbol> {
    let symbols = source.symbols();
    let started = symbols.partition_point(|symbol| symbol.span.start <= offset);
    let top = symbols[..started].iter().rposition(|symbol| symbol.depth == 0).unwrap_or(0);
    symbols[top..started].iter().filter(move |symbol| offset < symbol.span.end)
}

/// The definitions of `new` that renaming `old` would collide with: symbols, and locals of a function that uses `old`.
pub fn rivals(source: &Source, old: &str, new: &str) -> Vec<Range<usize>> {
    let text = source.text().as_str();
    let names = text.contains(new).then(|| source.identifiers(new)).flatten().unwrap_or_default();
    if names.is_empty() {
        return names;
    }
    let olds = source.identifiers(old).unwrap_or_default();
    let is_rival = |name: &Range<usize>| {
        enclosing(source, name.start).any(|symbol| {
            let is_function = matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method);
            let uses_old = || {
                olds.get(olds.partition_point(|old| old.start < symbol.span.start))
                    .is_some_and(|old| old.end <= symbol.span.end)
            };
            (symbol.name.contains(&name.start) && !symbol.extends)
                || (is_function && is_local(text, symbol, name) && uses_old())
        })
    };
    names.into_iter().filter(is_rival).collect()
}

/// Whether an identifier reads as a parameter, a declaration or the target of an assignment.
///
/// ```text
/// def f(rows):      let rows = 1;      rows = []      but not f(rows=1) or a.rows = 1
/// ```
fn is_local(text: &str, function: &Symbol, name: &Range<usize>) -> bool {
    let (before, after) =
        (text[..name.start].trim_end_matches([' ', '\t']), text[name.end..].trim_start_matches([' ', '\t']));
    if function.head.contains(&name.start) {
        return !before.ends_with([':', '.', '=', '&', '<', '>']) && after.starts_with([',', ')', ':', '=']);
    }
    let word = before.rsplit(|each| !words::is_word(each)).next().unwrap_or("");
    let is_assigned =
        after.starts_with(":=") || (after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>"));
    ["let", "mut", "var", "const", "local", "for"].contains(&word)
        || (is_assigned && !before.ends_with(['.', '(', ',', '>']))
}

/// Whole paths, or else tails of paths, or else signatures such as `impl Display for Parser`.
pub fn matches<'a>(source: &'a Source, name: &str) -> Vec<&'a Symbol> {
    let those = |test: &dyn Fn(&Symbol) -> bool| -> Option<Vec<&'a Symbol>> {
        Some(source.symbols().iter().filter(|symbol| test(symbol)).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    those(&|symbol| tail_length(&symbol.path, name) == Some(symbol.path.len()))
        .or_else(|| those(&|symbol| tail_length(&symbol.path, name).is_some()))
        .or_else(|| those(&|symbol| symbol.signature.trim_end_matches([' ', '{', ':']) == name))
        .unwrap_or_default()
}

/// How many names from the end of `path` spell `name`.
fn tail_length(path: &[String], name: &str) -> Option<usize> {
    let (last, outer) = path.split_last()?;
    let rest = name.strip_suffix(last.as_str())?;
    if rest.is_empty() {
        return Some(1);
    }
    // `Ruler.at` is how people name `Ruler.prototype.at`.
    let class = outer.split_last().filter(|(inner, _)| *inner == "prototype").map(|(_, class)| class);
    let in_outer = |rest| tail_length(outer, rest).or_else(|| tail_length(class?, rest));
    SEPARATORS.iter().find_map(|separator| in_outer(rest.strip_suffix(separator)?)).map(|length| length + 1)
}

fn not_found(source: &Source, name: &str) -> Problem {
    if source.language().is_none() {
        return format!("no symbol `{name}`: stet knows no language for this file, so use line numbers").into();
    }
    if let Some(unparsed) = source.unparsed() {
        return format!("no symbol `{name}`: the file is {unparsed}, so use line numbers").into();
    }
    let near = nearest(source, name);
    if near.is_empty() {
        format!("no symbol `{name}`; the outline lists them").into()
    } else {
        format!("no symbol `{name}`; the nearest:{}", listing(source, &near)).into()
    }
}

/// Up to three symbols whose names are like `name`, the likeliest first.
pub fn nearest<'a>(source: &'a Source, name: &str) -> Vec<&'a Symbol> {
    let wanted = name.rsplit(['.', ':']).next().unwrap_or(name);
    let mut near: Vec<_> =
        source.symbols().iter().filter_map(|symbol| Some((distance(wanted, symbol)?, symbol))).collect();
    near.sort_by_cached_key(|(distance, symbol)| (*distance, unlikeness(name, symbol)));
    near.into_iter().take(3).map(|(_, symbol)| symbol).collect()
}

/// How far a symbol's own name is from `wanted`, if it has a few typos or one holds the other.
pub fn distance(wanted: &str, symbol: &Symbol) -> Option<usize> {
    let (wanted, known) = (wanted.to_lowercase(), symbol.path.last()?.to_lowercase());
    let is_part = known.len().min(wanted.len()) > 3 && (known.contains(&wanted) || wanted.contains(&known));
    typos(&wanted, &known).or(is_part.then_some(MOST_TYPOS + 1))
}

/// The slips between two words, whatever their case, if they are few for that length.
pub fn typos(wanted: &str, known: &str) -> Option<usize> {
    let allowed = (wanted.len() / 3).min(MOST_TYPOS);
    (known.len().abs_diff(wanted.len()) <= allowed)
        .then(|| strsim::osa_distance(&wanted.to_lowercase(), &known.to_lowercase()))
        .filter(|&typos| typos <= allowed)
}

/// Orders near misses, by as much of their paths as `name` has parts.
pub fn unlikeness(name: &str, symbol: &Symbol) -> usize {
    let parts: Vec<&str> = guess::words(name).map(|word| &name[word]).collect();
    let tail = &symbol.path[symbol.path.len().saturating_sub(parts.len())..];
    strsim::osa_distance(&parts.join("."), &tail.join("."))
}

/// Whether `name` means this symbol of the file at `path`. It may start with the module.
///
/// ```text
/// Context.fail    core.Context.fail    click.Context.fail    crate::core::Context::fail
/// ```
pub fn is_named(path: &str, symbol: &Symbol, name: &str) -> bool {
    let mut modules = guess::words(name).take_while(|word| is_qualifier(path, &name[word.clone()]));
    let after = |end: usize| SEPARATORS.iter().find_map(|separator| name[end..].strip_prefix(separator));
    let is_tail = |name: &str| tail_length(&symbol.path, name).is_some();
    is_tail(name) || modules.any(|word| after(word.end).is_some_and(is_tail))
}

/// Whether a word could stand for the module at `path`, or for one round it.
pub fn is_qualifier(path: &str, word: &str) -> bool {
    ["crate", "self", "super", "this"].contains(&word) || path.split(['/', '.']).any(|part| part == word)
}

/// The innermost function that line `number` is part of, its docs and decorators included.
pub fn function_round(source: &Source, number: usize) -> Option<&Symbol> {
    let offset = source.text().line_start(number) + indentation(source.text().line(number)).len();
    let is_function = |symbol: &&Symbol| matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method);
    // At the top level, a constant or a struct of moderate length is as much a unit.
    let is_short = |symbol: &&Symbol| {
        symbol.kind != SymbolKind::Field && (2..=SHORT_LINES).contains(&source.text().lines_of(&symbol.span).count())
    };
    enclosing(source, offset).rfind(is_function).or_else(|| enclosing(source, offset).rfind(is_short))
}

fn listing(source: &Source, symbols: &[&Symbol]) -> String {
    let row = |symbol: &&Symbol| {
        let container = enclosing(source, symbol.span.start).find(|outer| outer.extends && outer.depth < symbol.depth);
        let within = container.map_or(String::new(), |outer| format!(", in {}", outer.signature));
        let lines = source.text().lines_of(&symbol.span);
        format!("\n  {} ({lines}{within}) {}", selector(source, symbol), symbol.signature)
    };
    let mut rows: String = symbols.iter().take(MOST_CANDIDATES).map(row).collect();
    if symbols.len() > MOST_CANDIDATES {
        rows.push_str(&format!("\n  and {} more", symbols.len() - MOST_CANDIDATES));
    }
    rows
}
