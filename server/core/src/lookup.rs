//! Finding a symbol by name, and naming a symbol so that it is found.

use std::ops::Range;

use crate::place::{Place, Problem};
use crate::syntax::{Source, Symbol, SymbolKind};
use crate::words;

/// What languages put between the names of a path.
const SEPARATORS: [&str; 5] = [".", "::", ":", "#", "\\"];
const MOST_CANDIDATES: usize = 12;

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
fn matches<'a>(source: &'a Source, name: &str) -> Vec<&'a Symbol> {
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
    SEPARATORS.iter().find_map(|separator| tail_length(outer, rest.strip_suffix(separator)?)).map(|length| length + 1)
}

fn not_found(source: &Source, name: &str) -> Problem {
    if source.language().is_none() {
        return format!("no symbol `{name}`: stet knows no language for this file, so use line numbers").into();
    }
    if let Some(unparsed) = source.unparsed() {
        return format!("no symbol `{name}`: the file is {unparsed}, so use line numbers").into();
    }
    let wanted = name.rsplit(['.', ':']).next().unwrap_or(name).to_lowercase();
    let distance = |symbol: &Symbol| {
        let known = symbol.path.last()?.to_lowercase();
        let allowed = (wanted.len() / 3).min(3);
        let typos = (known.len().abs_diff(wanted.len()) <= allowed).then(|| strsim::osa_distance(&wanted, &known));
        let is_part = known.len().min(wanted.len()) > 3 && (known.contains(&wanted) || wanted.contains(&known));
        typos.filter(|&typos| typos <= allowed).or(is_part.then_some(allowed + 1))
    };
    let mut near: Vec<_> = source.symbols().iter().filter_map(|symbol| Some((distance(symbol)?, symbol))).collect();
    near.sort_by_key(|(distance, _)| *distance);
    let near: Vec<&Symbol> = near.into_iter().take(3).map(|(_, symbol)| symbol).collect();
    if near.is_empty() {
        format!("no symbol `{name}`; the outline lists them").into()
    } else {
        format!("no symbol `{name}`; the nearest:{}", listing(source, &near)).into()
    }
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
