//! The bodies of functions that define no symbol. They are most of a file, and an outline need not parse them.
//!
//! Layout gives a guess at each, and the tree of the rest says whether it was right:
//!
//! ```text
//! fun area(): Int {       fun area(): Int {
//!     return a * b    ->  }
//! }
//! ```

use std::ops::Range;

use super::rules::Rules;
use super::{parse, symbols};
use crate::syntax::Symbol;
use crate::syntax::literals::{self, Literal};
use crate::syntax::ranges::first_meeting;
use crate::text::{Text, indentation};
use crate::words::is_word;

/// A block that is no such body is read again for those inside it, but the text only so many times in all.
const MAX_READINGS: usize = 8;

/// `parsed` is `text`, with any parts that were overwritten for the parser, such as `attributes`.
pub fn symbols(rules: &Rules, text: &Text, parsed: &str, attributes: &[Range<usize>]) -> Option<Vec<Symbol>> {
    let defining: Vec<_> = rules.local_symbols()?.find_iter(parsed.as_bytes()).map(|each| each.range()).collect();
    let attempt = |bodies: &[Range<usize>]| {
        let tree = parse::without(rules.language, text, parsed, bodies).ok()?;
        Some(symbols::beside(bodies, &tree, parsed, text, rules.symbols(), attributes))
    };
    let mut bodies = guesses(text, &literals::scan(text.as_str(), rules.language.name), &defining);
    // After an error, the tree may place bodies otherwise once it has the wrong guesses back.
    for _ in 0..2 {
        match attempt(&bodies)? {
            Ok(symbols) => return Some(symbols),
            Err(right) => bodies = right,
        }
    }
    attempt(&[])?.ok()
}

/// Whole lines, in order.
fn guesses(text: &Text, literals: &[Literal], defining: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut bodies, mut number, mut allowance) = (Vec::new(), 1, MAX_READINGS * text.line_count());
    while number < text.line_count() && allowance > 0 {
        let line = text.line(number).trim();
        let head = if line == "{" && number > 1 { text.line(number - 1) } else { line };
        number += 1;
        if !line.ends_with('{') || !(head.contains(')') || head.ends_with("= {")) {
            continue;
        }
        let end = end_of_block(text, number);
        allowance = allowance.saturating_sub(end - number);
        let body = text.line_start(number)..text.line_start(end);
        if text.as_str()[body.end..].trim_ascii_start().starts_with('}')
            && first_meeting(defining, &body).is_none()
            && is_balanced(text, &body, literals)
        {
            bodies.push(body);
            number = end;
        }
    }
    bodies
}

/// The first line from `first` on that is indented less than the first, and is no label.
fn end_of_block(text: &Text, first: usize) -> usize {
    let counts = |&number: &usize| {
        let line = text.line(number).trim_ascii();
        !line.is_empty() && !line.strip_suffix(':').is_some_and(|label| label.chars().all(is_word))
    };
    let margin = |number: usize| indentation(text.line(number)).len();
    let mut lines = (first..=text.line_count()).filter(counts);
    let inner = lines.next().filter(|&number| !text.line(number).trim_ascii().starts_with('}')).map_or(0, margin);
    if inner == 0 { first } else { lines.find(|&number| margin(number) < inner).unwrap_or(text.line_count() + 1) }
}

/// Whether it starts and ends in code, and closes every brace that it opens and no other.
fn is_balanced(text: &Text, body: &Range<usize>, literals: &[Literal]) -> bool {
    let is_code = |at: &usize| literals::at(literals, *at).is_none();
    let braces = memchr::memchr2_iter(b'{', b'}', text[body.clone()].as_bytes()).map(|at| body.start + at);
    let step = |depth: usize, at: usize| if &text[at..at + 1] == "{" { Some(depth + 1) } else { depth.checked_sub(1) };
    !body.is_empty()
        && [body.start - 1, body.end - 1].iter().all(is_code)
        && braces.filter(is_code).try_fold(0, step) == Some(0)
}

#[cfg(test)]
mod tests {
    use crate::syntax::Source;
    use crate::syntax::parsed::Parsed;
    use crate::syntax::tests::{fixtures, source};

    fn is_as_in_the_whole_tree(source: &Source) -> bool {
        let whole = super::super::Concrete::parse(source.language().unwrap(), source.text().as_str(), None);
        whole.unwrap().symbols(source.text()).as_deref() == Some(source.symbols())
    }

    #[test]
    fn leaving_bodies_out_changes_no_symbol() {
        let has_no_masks =
            |source: &Source| source.language().is_some_and(|it| it.local_symbols.is_some() && it.masks.is_empty());
        for (path, source) in fixtures().iter().filter(|(_, source)| has_no_masks(source)) {
            assert!(is_as_in_the_whole_tree(source), "{}", path.display());
        }
        let texts = [
            ("a.kt", "class A(b: Int) {\n    val c = 1\n}\nfun d() {\n    e()\n}\n"),
            ("a.kt", "fun a() {\n    class B(c: Int) {\n        val d = 1\n    }\n}\n"),
            ("A.java", "class A {\n  void b() {\n    c('{');\n  }\n  void d() {\n    e('}');\n  }\n}\n"),
            ("A.java", "class A {\n  void b() {\n    c(new D() {\n      void e() {}\n    });\n  }\n}\n"),
            ("a.go", "func a() {\n\tb := `\n}\nfunc c() {\n\t`\n}\n"),
            ("a.c", "int a(void)\n{\n\tb();\nout:\n\tstruct c { int d; };\n}\nint e(void)\n{\n\tf();\n}\n"),
        ];
        for (path, text) in texts {
            assert!(is_as_in_the_whole_tree(&source(path, text)), "{text}");
        }
    }
}
