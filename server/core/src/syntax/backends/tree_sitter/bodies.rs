//! The symbols of a text, from a parse that leaves out long comments, and the bodies of functions that define none.

use std::ops::Range;

use super::rules::Rules;
use super::symbols::Hole;
use super::{masks, parse, symbols};
use crate::syntax::bodies::Layout;
use crate::syntax::ranges::between;
use crate::syntax::{Symbol, literals};
use crate::text::Text;

pub fn symbols(rules: &Rules, text: &Text) -> Option<Vec<Symbol>> {
    let signs = rules.local_symbols()?.find_iter(text.as_str()).map(|each| each.range());
    let literals = &literals::scan(text.as_str(), rules.language.name);
    let is_quoted = |sign: &Range<usize>| literals::at(literals, sign.start).is_some_and(|it| sign.end <= it.range.end);
    let needed = Vec::from_iter(signs.filter(|sign| !is_quoted(sign)));
    let bodies = Layout { text, literals, needed: &needed }.braced(true);
    let comments = Layout { text, literals, needed: &bodies }.comments();
    let mut holes = Vec::from_iter(bodies.into_iter().map(Hole::body).chain(comments.into_iter().map(Hole::comment)));
    holes.sort_unstable_by_key(|hole| hole.range.start);
    // The tree says which guesses were wrong. After an error it may say otherwise once it has those back.
    for keeps_guessing in [true, false, false] {
        let bodies = holes.iter().filter(|hole| !hole.is_comment).map(|hole| hole.range.clone());
        // A macro can turn a class into a function with no error to show for it.
        let masked = masks::masked(rules, text, &Vec::from_iter(between(0..text.len(), bodies)), |_| true);
        let ranges = Vec::from_iter(holes.iter().map(|hole| hole.range.clone()));
        let tree = parse::without(rules.language, text, &masked.text, &ranges).ok()?;
        match symbols::with_holes(holes, &tree, &masked.text, text, rules.symbols(), &masked.attributes) {
            Ok(symbols) => return Some(symbols),
            Err(right) => holes = if keeps_guessing { right } else { Vec::new() },
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Rules;
    use crate::syntax::Source;
    use crate::syntax::parsed::Parsed;
    use crate::syntax::tests::{fixtures, source};

    fn is_as_in_the_whole_tree(source: &Source) -> bool {
        let whole = super::super::Concrete::parse(source.language().unwrap(), source.text().as_str(), None);
        whole.unwrap().symbols(source.text()) == super::symbols(Rules::of(source.language().unwrap()), source.text())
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
            (
                "a.go",
                "var a = []struct {\n\tb int\n}{\n\t{1},\n}\nvar c = D{\n\te: func() {\n\t\ttype f int\n\t},\n}\n",
            ),
            ("a.go", "func a() {\n\t// type b\n\tc(d.(type), \"type e\")\n}\nfunc f() {\n\ttype(\n\t\tg int\n\t)\n}\n"),
            ("A.java", "class A {\n  void b() {\n    // new\n    c(new D() {\n      void e() {}\n    });\n  }\n}\n"),
            ("a.go", "func a() {\n\tb := `\n}\nfunc c() {\n\t`\n}\n"),
            ("a.c", "int a(void)\n{\n\tb();\nout:\n\tstruct c { int d; };\n}\nint e(void)\n{\n\tf();\n}\n"),
        ];
        for (path, text) in texts {
            assert!(is_as_in_the_whole_tree(&source(path, text)), "{text}");
        }
    }

    #[test]
    fn directives_in_a_body_change_no_symbol() {
        for inside in ["#if A\n\tb();\n#else\n\tc();\n#endif\n", "#define B(c) c\n\td();\n", "#define B 1\n"] {
            let text = format!("int a(void)\n{{\n\te();\n{inside}}}\n#if F\nint g(void)\n{{\n\th();\n}}\n#endif\n");
            assert!(is_as_in_the_whole_tree(&source("a.c", &text)), "{text}");
        }
    }

    #[test]
    fn leaving_comments_out_changes_no_symbol() {
        for (path, text) in [
            ("a.go", "// Copyright _\n//\n\n// _\n//go:noinline\n// _\n//\nfunc a() {\n\tb()\n}\n"),
            ("a.go", "type A struct {\n\tb int // _\n\t// _\n\t\t// _\n\tc int\n}\n"),
            ("A.java", "class A {\n  /**\n   * _\n   */\n  void b() {}\n}\n"),
            ("a.kt", "/* _ /* _ */\n_ */\nfun a() {}\n"),
            ("a.cpp", "auto a = R\"(\n// _ )\"; int b; // _\nint c;\n"),
            ("a.c", "// _ \\\n// _\nint a;\n"),
        ] {
            let text = text.replace('_', &"é and so on ".repeat(10));
            assert!(is_as_in_the_whole_tree(&source(path, &text)), "{text}");
        }
    }
}
