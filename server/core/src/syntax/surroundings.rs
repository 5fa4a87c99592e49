//! The symbols round a few offsets, as a search shows them. An excerpt gives them for a fraction of a whole parse.

use std::ops::Range;

use super::backends::MAX_BYTES;
use super::excerpt::Excerpt;
use super::lookup;
use super::{Source, Symbol, SymbolKind, parsed};
use crate::text::{Lines, Text, indentation};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Surrounding {
    /// The place that picks it.
    pub selector: String,
    pub lines: Lines,
}

pub fn of(source: &Source, offsets: &[usize]) -> Vec<Option<Surrounding>> {
    let describe = |symbol: &Symbol| {
        Some(Surrounding { selector: lookup::selector(source, symbol), lines: source.text().lines_of(&symbol.span) })
    };
    from_excerpt(source, offsets).or_else(|| described(source, offsets.iter().copied(), describe)).unwrap_or_default()
}

/// Describes each symbol once for a run of offsets in it. `None` if `describe` gives up on one.
fn described(
    source: &Source,
    offsets: impl Iterator<Item = usize>,
    describe: impl Fn(&Symbol) -> Option<Surrounding>,
) -> Option<Vec<Option<Surrounding>>> {
    let found: Vec<_> = offsets.map(|offset| innermost(source, offset)).collect();
    let mut surroundings = Vec::with_capacity(found.len());
    for run in found.chunk_by(|one, next| one.map(std::ptr::from_ref) == next.map(std::ptr::from_ref)) {
        let surrounding = match run[0] {
            Some(symbol) => Some(describe(symbol)?),
            None => None,
        };
        surroundings.extend(std::iter::repeat_n(surrounding, run.len()));
    }
    Some(surroundings)
}

/// The innermost symbol that says more than the line itself does.
fn innermost(source: &Source, offset: usize) -> Option<&Symbol> {
    let is_informative =
        |symbol: &&Symbol| symbol.kind != SymbolKind::Field && source.text().lines_of(&symbol.span).count() > 1;
    lookup::enclosing(source, offset).rfind(is_informative)
}

/// `None` if an excerpt would save little, or if there is any doubt that the whole text would give the same.
pub(super) fn from_excerpt(source: &Source, offsets: &[usize]) -> Option<Vec<Option<Surrounding>>> {
    let text = source.text();
    let language = source.whole_language().filter(|language| language.is_code() && language.excerpts)?;
    if source.symbols.get().is_some() || text.len() > MAX_BYTES {
        return None;
    }
    let points: Vec<Range<usize>> = offsets.iter().map(|&offset| offset..offset + 1).collect();
    let Excerpt { text: short, touched, shifts, cuts } = Excerpt::with_comments(source, &points);
    let short = Source::new(short, Some(language));
    if short.text().len() > text.len() / 2 || touched.len() != offsets.len() || !short.is_sound() {
        return None;
    }
    // `namespace A;` runs to the end of what follows it, which may have been cut.
    let is_open = |symbol: &&Symbol| {
        symbol.kind == SymbolKind::Module && short.text().as_str()[symbol.name.end..].starts_with(';')
    };
    if let Some(open) = short.symbols().iter().find(is_open) {
        let is_in_member = |offset| innermost(&short, offset).is_some_and(|symbol| !is_open(&symbol));
        touched.iter().all(|point| point.start < open.span.start || is_in_member(point.start)).then_some(())?;
    }
    let whole = |range: &Range<usize>| shifts.original_range(range);
    // A cut that is no deeper than a head may have joined that head to the end of another symbol.
    let is_intact = |symbol: &Symbol| {
        let (span, margin) = (whole(&symbol.span), short.text().margin_at(symbol.head.start).len());
        let inside = cuts[cuts.partition_point(|cut| cut.range.start < span.start)..].iter();
        symbol.kind == SymbolKind::Module
            || inside.take_while(|cut| cut.range.start < span.end).all(|cut| cut.margin > margin)
    };
    let describe = |symbol: &Symbol| {
        let is_sure = !symbol.extends
            && lookup::enclosing(&short, symbol.head.start).all(is_intact)
            && !may_have_namesake(text, whole(&symbol.name));
        is_sure.then(|| Surrounding {
            selector: lookup::selector(&short, symbol),
            lines: text.lines_of(&whole(&symbol.span)),
        })
    };
    described(&short, touched.iter().map(|point| point.start), describe)
}

/// Whether the name stands again where a definition could, so that its selector might need a number.
/// To miss a namesake is safe: the bare name is then refused, with both selectors listed.
///
/// ```text
/// fn load() {      a second `fn load` may be one, but not a deeper `let a = load();`
/// ```
fn may_have_namesake(text: &Text, name: Range<usize>) -> bool {
    let (margin, lead) = (text.margin_at(name.start).len(), text.before_on_line(name.start).trim_start());
    let is_rival = |other: &Range<usize>| {
        let before = text.before_on_line(other.start);
        let may_define = indentation(before).len() <= margin || before.trim_start() == lead;
        *other != name && may_define && !before.trim_start().starts_with("//")
    };
    parsed::words(text.as_str(), &text[name.clone()], false).iter().any(is_rival)
}

#[cfg(test)]
mod tests {
    use crate::syntax::tests::source;

    #[test]
    fn a_constructor_on_its_own_line_belongs_to_its_class() {
        let function = |name: &str| format!("fun {name}() {{\n    a()\n}}\n");
        let rest = ["b", "c", "d"].map(function).concat().repeat(5);
        let text = format!("class A\nprivate constructor(\n    val e: Int,\n) {{\n    val f = 1\n}}\n{rest}");
        let found = source("a.kt", &text).surroundings(&[6]).remove(0);
        assert_eq!(found.map(|symbol| symbol.lines.to_string()).as_deref(), Some("1-6"));
    }

    #[test]
    fn what_is_cut_changes_no_heading() {
        let many = |item: &str| (0..20).map(|at| item.replace('_', &at.to_string())).collect::<String>();
        let spec = "  # About a.\n  @spec a() :: {:ok}\n  def a() do\n    b()\n  end\n\n";
        let literal = "  const a = {\n    pre() {\n      b();\n    },\n  };\n";
        let deeper = "  c([\n    {\n      pre() {\n        b();\n      },\n    },\n  ]);\n";
        for (path, text) in [
            ("a.cs", format!("using B;\n\nnamespace A;\n\n{}", many("class C_\n{\n    int d;\n}\n\n"))),
            ("a.ex", format!("defmodule A do\n{spec}{}end\n", many("  def f_() do\n    b()\n  end\n\n"))),
            ("a.ts", format!("function f() {{\n{literal}{}{deeper}}}\n", many("  d(_);\n  e(_);\n"))),
        ] {
            let whole = source(path, &text);
            whole.symbols();
            for number in 1..=10 {
                let offset = [whole.text().line_start(number) + whole.text().line(number).len() / 2];
                assert_eq!(source(path, &text).surroundings(&offset), whole.surroundings(&offset), "{path}:{number}");
            }
        }
    }
}
