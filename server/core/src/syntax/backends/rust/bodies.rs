//! The symbols of a text, from a parse that leaves out the bodies of functions that define none.

use std::mem::{replace, take};
use std::ops::Range;

use ra_ap_parser::SyntaxKind::IDENT;
use ra_ap_parser::{LexedStr, T};

use super::{EDITION, Tree, symbols};
use crate::syntax::Symbol;
use crate::syntax::ranges::{Shifts, between};
use crate::text::Text;

/// `None` if what is left has an error.
pub fn symbols(text: &Text) -> Option<Vec<Symbol>> {
    let (mut short, mut shifts) = (String::new(), Shifts::default());
    for kept in between(0..text.len(), spare_bodies(text.as_str()).into_iter()) {
        shifts.resume(short.len(), kept.start);
        short.push_str(&text[kept]);
    }
    let tree = Tree::of(&short).ok().filter(|tree| tree.errors.is_empty())?;
    Some(symbols::symbols(&tree.shifted(&shifts), text))
}

/// What is known of the brackets that the scan is in.
#[derive(Default)]
struct Group {
    /// Where its first token is, if it is a function's body.
    body_start: Option<usize>,
    has_item: bool,
    /// Whether the next braces in it are a function's body.
    awaits_body: bool,
}

/// From the first token of each to its last, so that a comment beside a brace stays.
fn spare_bodies(text: &str) -> Vec<Range<usize>> {
    let tokens = LexedStr::new(EDITION, text);
    let mut code = (0..tokens.len()).filter(|&index| !tokens.kind(index).is_trivia()).peekable();
    let (mut bodies, mut here, mut outer, mut code_end) = (Vec::new(), Group::default(), Vec::new(), 0);
    while let Some(index) = code.next() {
        let next = code.peek().copied().unwrap_or(index);
        match tokens.kind(index) {
            T![fn] => (here.has_item, here.awaits_body) = (true, tokens.kind(next) == IDENT),
            T![struct] | T![enum] | T![trait] | T![impl] | T![mod] | T![type] | T![macro] => here.has_item = true,
            IDENT => here.has_item |= matches!(tokens.text(index), "union" | "macro_rules"),
            T![;] => here.awaits_body = false,
            opener @ (T!['('] | T!['['] | T!['{']) => {
                let is_body = opener == T!['{'] && take(&mut here.awaits_body);
                let inner = Group { body_start: is_body.then(|| tokens.text_start(next)), ..Group::default() };
                outer.push(replace(&mut here, inner));
            }
            T![')'] | T![']'] | T!['}'] => {
                let inner = replace(&mut here, outer.pop().unwrap_or_default());
                let start = inner.body_start.filter(|&start| !inner.has_item && start < code_end);
                bodies.extend(start.map(|start| start..code_end));
                here.has_item |= inner.has_item;
            }
            _ => {}
        }
        code_end = tokens.text_range(index).end;
    }
    bodies
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaving_bodies_out_changes_no_symbol() {
        for (text, left_out) in [
            ("fn a() { // b\n    c({ '}' }); // d\n}\nfn e() {}\nfn f() {g}\n", &["c({ '}' });", "g"][..]),
            ("fn a() {\n    struct B { c: u8 }\n    fn d() { e }\n    f\n}\n", &["e"]),
            ("fn a() {\n    macro_rules! b { () => {} }\n    union C { d: u8 }\n}\n", &[]),
            ("trait A { fn b(); }\nstruct C<D = fn()> { e: D }\nfn f() -> impl G { h }\n", &["h"]),
            ("a!(fn b);\nunion C { d: u8 }\na! { fn b }\nimpl C { const E: u8 = 1; }\n", &[]),
            ("#[a(fn b)]\nimpl C { const E: u8 = 1; }\n#[a(fn b)]\nunion C { d: u8 }\n", &[]),
        ] {
            assert_eq!(Vec::from_iter(spare_bodies(text).into_iter().map(|body| &text[body])), left_out);
            let (tree, text) = (Tree::of(text).unwrap(), Text::new(text));
            assert_eq!(symbols(&text), Some(symbols::symbols(&tree, &text)));
        }
    }
}
