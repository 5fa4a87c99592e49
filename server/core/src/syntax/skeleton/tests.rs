//! A skeleton's symbols against those of a full parse.

use crate::edit::{Edit, Replacement};
use crate::syntax::parse::is_clean;
use crate::syntax::rules::Rules;
use crate::syntax::tests::{fixtures, source};
use crate::syntax::{Source, Symbol};

/// Texts that have a skeleton, and in which a careless one would lose or move something.
const TRICKY: &[&str] = &[
    "fn a() { \"}\"; }\nfn b() { \"\\\"{\"; '}'; b'{'; '\\''; '\"'; '\\u{7b}'; }\nfn c() {}\n",
    "fn a() { ['é','{']; ['語','\"']; }\nfn b() { ['é','}']; ['語','\"']; }\n",
    "fn a() { r\"\\\"; r#\"\"}\"#; br##\"\"#} fn x() {\"##; }\nfn b() { /* } */ 1 // }\n}\n",
    "fn a<'a,'b:'a>(x: &'a u8) -> &'b u8 where 'a: 'b { 'x: loop { break 'x; } }\nfn b() {}\n",
    "fn a() {\n    let x = || {\n        fn inner(a: u8) {\n            1;\n        }\n    };\n    const LOCAL: u8 = 1;\n}\n",
    "fn a() {\n    let x = || { fn b() {\n1\n} };\n    let y = || { fn c(\na: u8) {} };\n    let z = || { fn d() { 1; } };\n}\n",
    "impl T for (\n    // a\n    // b\n    A,\n) {\n    fn a(b: u8) { 1; }\n}\n",
    "fn a() { struct S { x: u8 } }\nfn b() { enum E { A } }\nfn c() { union U { x: u8 } }\nfn d() { trait T {} }\n",
    "fn a() { impl S {} }\nfn b() { mod m {} }\nfn c() { type T = u8; }\nfn d() { macro_rules! m { () => {} } }\n",
    "fn a() { // why\n    1\n}\nfn b() { /* x */ /* y */\n    1 // z\n} // end\nfn c() {\n    // only\n}\nfn d() { /* x */ 1 }\n",
    "fn a(\n    x: u8, // first\n    /* second */ y: u8,\n) -> u8 /* third */ { x }\nfn b() // last\n{ 1; }\n",
    "fn a<F: Fn(u8) -> u8>(f: F) -> impl Fn() -> Vec<u8>\nwhere\n    F: Send,\n{\n    f\n}\nfn b<T>()where(T,):A{1;}\n",
    "fn a() -> A<{ 1 /* x */ + 2 }> { 1 }\nfn b(x: [u8; { struct S; 1 }]) { 1; }\nfn c(S { x }: S) -> [u8; 2] { x }\n",
    "trait T {\n    fn a(&self, x: u8) -> u8;\n    fn b<A>(x: A) where A: B; // c\n}\nstruct S { f: fn(u8), g: fn() -> u8 }\n",
    "macro_rules! m {\n    (fn a($x:ty)) => { fn $x() { 1 } fn b(a: u8) { $(1)* } };\n}\nm! { fn c(a: u8) {} use a }\n",
    "fn r#fn(a: u8) -> r#where { let r#struct = 1; }\nfn é(語: u8) where 語語: É { 語 }\nfn b() -> impl A + use<> { 1 }\n",
    "//! a\n//! b\n\n/// c\n///\n/// d\n//// e\n// f\n// g\n#[a(b = \"]\")] // h\n// i\n#[c]\nfn a() {}\n",
    "// Copyright\n// a\n/// b\n/// c\nfn a() {}\n",
    "/// a\n/// Copyright\n/// b\n// c\nfn a() {}\n",
    "struct S {\n    a: u8, // a\n    // b\n    b: u8,\n        // c\n    // d\n\n    // e\n    //\n    c: u8,\n}\n// last\n// line",
    "#![a(b)]\n/// a\npub use a::{b, /* c */ d::*};\nuse e as f;\n#[cfg(a)]\nuse g;\nfn a() {\n    #![b(c)]\n    1\n}\n",
];

/// The symbols of `source`'s text when they are asked for first, and when a full tree is there before.
fn readings(source: &Source) -> [Vec<Symbol>; 2] {
    let [fresh, parsed] = [(); 2].map(|()| Source::new(source.text().clone(), source.language()));
    parsed.tree();
    [fresh, parsed].map(|source| source.symbols().to_vec())
}

fn has_skeleton(source: &Source) -> bool {
    super::of(Rules::of(source.language().unwrap()), source.text()).is_some()
}

#[track_caller]
fn check(source: &Source, expected_skeleton: bool) {
    let [fresh, parsed] = readings(source);
    assert_eq!((has_skeleton(source), fresh), (expected_skeleton, parsed), "{}", source.text().as_str());
}

fn samples() -> impl Iterator<Item = Source> {
    let fixtures = fixtures().into_iter().map(|(_, source)| source);
    let tricky = TRICKY.iter().map(|text| source("a.rs", text));
    fixtures.filter(|source| source.language().unwrap().skeleton.is_some()).chain(tricky)
}

#[test]
fn a_skeleton_has_the_symbols_of_the_whole() {
    for sample in samples() {
        assert!(sample.tree().is_some_and(is_clean), "{}", sample.text().as_str());
        check(&sample, true);
    }
}

#[test]
fn a_doubtful_text_is_parsed_whole() {
    for text in [
        "fn a() { /* /* */ } fn b() { // */\n}\n",
        "fn a() { r####\"\"### } fn b() { \"####; // \"\n}\n",
        "fn a() { {\nfn b() {}\n",
        "fn a() { 1 } }\nfn b() {}\n",
        "fn a() { (] }\nfn b() {}\n",
        "fn a() { \" }\nfn b() {}\n",
        "fn a() { /* }\nfn b() {}\n",
        "fn a() { 1 }\nstruct\n",
    ] {
        check(&source("a.rs", text), false);
    }
}

#[test]
fn damage_leaves_one_reading() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces =
        ["", "é", "\n", " ", "\"", "'", "{}", "/**/", "// x\n", "/// x\n", "/", "!", "#[a(b)]", "fn f(a: b) {1}"];
    for sample in samples() {
        for _ in 0..100 {
            let text = sample.text().as_str();
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..3));
            let edit = Edit::new(vec![Replacement::new(start..end, random.choice(pieces).unwrap())]).unwrap();
            let damaged = sample.edited(&edit);
            let [fresh, parsed] = readings(&damaged);
            assert_eq!(fresh, parsed, "{}", damaged.text().as_str());
        }
    }
}

#[test]
fn symbols_need_no_full_tree_and_outlast_an_error_in_a_body() {
    let broken = source("a.rs", "fn a() { let = = if; }\nfn b() {}\n");
    assert_eq!(broken.symbols().iter().map(|symbol| &symbol.signature).collect::<Vec<_>>(), ["fn a()", "fn b()"]);
    assert!(broken.tree.get().is_none());
}
