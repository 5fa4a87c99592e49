//! Which of a replaced symbol's doc comment and attributes stay.

use std::ops::Range;

use crate::lookup;
use crate::syntax::{Source, Symbol};
use crate::text::Text;

/// Whether a new head has a version of each of the old attributes above it, and so means to replace them.
pub fn retypes_attributes(text: &Text, old: &Symbol, new: &str) -> bool {
    fn names(code: &str) -> impl Iterator<Item = &str> {
        let attributes = code.lines().map(str::trim).filter(|line| line.starts_with(['@', '#', '[']));
        attributes.filter_map(|line| line.split(['(', ' ']).next())
    }
    let (was, is) =
        (Vec::from_iter(old.attributes.iter().flat_map(|run| names(&text[run.clone()]))), Vec::from_iter(names(new)));
    let count = |all: &[&str], name: &str| all.iter().filter(|&&each| each == name).count();
    !was.is_empty()
        && text.before_on_line(old.span.start).trim().is_empty()
        && was.iter().all(|name| count(&is, name) >= count(&was, name))
}

/// Gives `new` the old symbol's doc comment and attributes, each unless it has its own.
pub fn with_old_preamble(source: &Source, old: &Symbol, new: String, notes: &mut Vec<String>) -> String {
    let text = source.text();
    let retypes_all = new.trim_start().starts_with(text[old.span.start..old.head.start].trim_end());
    if retypes_all {
        return new;
    }
    let definition = definition(source, old, &new);
    let keeps_docs = !old.docs.is_empty() && !definition.has_docs;
    let keeps_attributes = !old.attributes.is_empty() && !definition.has_attributes;
    let margin = text.margin_at(old.head.start);
    let own_lines =
        |runs: &[Range<usize>]| runs.iter().map(|run| format!("{}\n{margin}", &text[run.clone()])).collect();
    let (at, kept): (usize, String) = match (keeps_docs, keeps_attributes) {
        (false, false) => return new,
        _ if !definition.has_docs && !definition.has_attributes => {
            (definition.start, text[old.span.start..old.head.start].to_owned())
        }
        (true, _) => (definition.start, own_lines(&old.docs)),
        (false, true) => (definition.head, own_lines(&old.attributes)),
    };
    let parts = [(keeps_docs, "doc comment"), (keeps_attributes, "attributes")];
    let parts: Vec<&str> = parts.into_iter().filter_map(|(kept, name)| kept.then_some(name)).collect();
    notes.push(format!("kept the {} of {}", parts.join(" and "), old.path.join(".")));
    // A condition round the attributes keeps its own margin.
    let is_condition = kept.starts_with("#if") && &new[..at] == margin;
    format!("{}{kept}{}", if is_condition { text.margin_at(old.span.start) } else { &new[..at] }, &new[at..])
}

/// The definition in new text that takes an old symbol's place.
struct NewDefinition {
    start: usize,
    head: usize,
    has_docs: bool,
    has_attributes: bool,
}

/// Parses `new` inside the bare heads of the old symbol's containers, since a method alone is not code in every language.
fn definition(source: &Source, old: &Symbol, new: &str) -> NewDefinition {
    let text = source.text();
    let containers: Vec<&Symbol> =
        lookup::enclosing(source, old.span.start).filter(|outer| outer.depth < old.depth).collect();
    // The blank line keeps a comment in `new` from being read as the file's own header.
    let mut framed = format!("{}\n", opening_tag(text));
    for outer in &containers {
        framed.extend([text.margin_at(outer.head.start), &text[outer.head.clone()], "\n"]);
    }
    let inside = framed.len()..framed.len() + new.len();
    framed.push_str(new);
    for outer in containers.iter().rev() {
        framed
            .extend([outer.body.as_ref().map_or("", |body| &text[body.end.min(outer.span.end)..outer.span.end]), "\n"]);
    }
    let framed = Source::new(Text::new(framed), source.language());
    let is_inside = |symbol: &&Symbol| inside.contains(&symbol.span.start) && inside.contains(&symbol.head.start);
    let mut defined = framed.symbols().iter().filter(is_inside);
    let first = defined.clone().next();
    let namesake = defined
        .find(|symbol| symbol.path.last() == old.path.last() && first.is_some_and(|first| first.depth == symbol.depth));
    match namesake.or(first) {
        Some(symbol) => NewDefinition {
            start: symbol.span.start - inside.start,
            head: symbol.head.start - inside.start,
            has_docs: !symbol.docs.is_empty(),
            has_attributes: !symbol.attributes.is_empty(),
        },
        None => {
            let start = new.len() - new.trim_start().len();
            let opens_like = |runs: &[Range<usize>]| {
                runs.first().is_some_and(|run| new[start..].chars().next() == text[run.clone()].chars().next())
            };
            NewDefinition {
                start,
                head: start,
                has_docs: opens_like(&old.docs),
                has_attributes: opens_like(&old.attributes),
            }
        }
    }
}

/// What a fragment needs before it to be read as code, in a language that starts out as a template.
pub fn opening_tag(text: &Text) -> &'static str {
    if text.as_str().lines().take(2).any(|line| line.starts_with("<?php")) { "<?php\n" } else { "" }
}
