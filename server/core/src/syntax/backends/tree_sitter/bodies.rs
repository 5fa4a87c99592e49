//! The symbols of a text, from a parse that leaves out the bodies of functions that define none.

use std::ops::Range;

use super::rules::Rules;
use super::{parse, symbols};
use crate::syntax::bodies::Layout;
use crate::syntax::{Symbol, literals};
use crate::text::Text;

/// `parsed` is `text`, with any parts that were overwritten for the parser, such as `attributes`.
pub fn symbols(rules: &Rules, text: &Text, parsed: &str, attributes: &[Range<usize>]) -> Option<Vec<Symbol>> {
    let needed: Vec<_> = rules.local_symbols()?.find_iter(parsed.as_bytes()).map(|each| each.range()).collect();
    let mut bodies =
        Layout { text, literals: &literals::scan(text.as_str(), rules.language.name), needed: &needed }.braced(true);
    // The tree says which guesses were no bodies. After an error it may say otherwise once it has those back.
    for keeps_guessing in [true, false, false] {
        let tree = parse::without(rules.language, text, parsed, &bodies).ok()?;
        match symbols::beside(&bodies, &tree, parsed, text, rules.symbols(), attributes) {
            Ok(symbols) => return Some(symbols),
            Err(right) if keeps_guessing => bodies = right,
            Err(_) => bodies.clear(),
        }
    }
    None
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
            ("A.java", "class A {\n  B b = new B() {\n    void c() {}\n  };\n}\n"),
            ("a.go", "func a() {\n\tb := `\n}\nfunc c() {\n\t`\n}\n"),
            ("a.c", "int a(void)\n{\n\tb();\nout:\n\tstruct c { int d; };\n}\nint e(void)\n{\n\tf();\n}\n"),
        ];
        for (path, text) in texts {
            assert!(is_as_in_the_whole_tree(&source(path, text)), "{text}");
        }
    }
}
