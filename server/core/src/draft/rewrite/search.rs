//! Finding a pattern's matches with ast-grep.

use std::ops::Range;

use ast_grep_core::matcher::{MatcherExt, PatternBuilder};
use ast_grep_core::meta_var::MetaVariable;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{AstGrep, NodeMatch, Pattern, PatternError};
use stet_grammars::Language;
use tree_sitter::Node;

use super::{Piece, lists, operands};
use crate::draft::matches::Budget;
use crate::place::Problem;
use crate::syntax::Source;
use crate::words::is_word;

/// `$` starts no name in most languages, so variables are parsed under these prefixes.
const ONE: &str = "stetone_";
const MANY: &str = "stetmany_";

/// Code that goes round a pattern so that it parses.
type Frame = (&'static str, &'static str);

/// The frames for a statement, an expression and a type. The pattern matches as each of those that it can be.
fn frames(language: &Language) -> &'static [Frame] {
    match language.name {
        "go" => &[("func f() {\n", "\n}\n"), ("func f() { x = ", " }\n"), ("var x ", "\n")],
        "c" | "cpp" | "dart" => &[("void f() { x = ", "; }"), ("void f() { ", " }"), ("void f() { ", "; }")],
        "java" | "csharp" => &[
            ("class A { void f() { x = ", "; } }"),
            ("class A { void f() { ", " } }"),
            ("class A { void f() { ", "; } }"),
            ("class A { ", " x; }"),
        ],
        "php" => &[("<?php ", ""), ("<?php ", ";")],
        "rust" => {
            &[("fn f() { ", " }"), ("fn f() { ", "; }"), ("type A = ", ";"), ("fn f() { match x { ", " => 0 } }")]
        }
        "javascript" | "typescript" | "tsx" => &[("", ""), ("x = (", ")"), ("type A = ", ";")],
        "python" => &[("", "\n"), ("x: ", "\n")],
        "hcl" => &[("x = ", "\n"), ("", "\n")],
        _ => &[("", "\n"), ("", ";\n")],
    }
}

/// For what is none of those, such as a member, an argument or a decorator. The first that parses is taken.
const OTHER_FRAMES: [Frame; 8] = [
    ("", "\n"),
    ("", ";\n"),
    ("x = ", "\n"),
    ("f(", ")\n"),
    ("x = {", "}\n"),
    ("{", "}\n"),
    ("class A { ", " }\n"),
    ("", "\nclass A: pass\n"),
];

/// One match.
pub struct Site<'a> {
    pub range: Range<usize>,
    pub captures: Vec<Capture<'a>>,
    /// Where each word of the pattern's own code starts.
    pub code: Vec<usize>,
    /// Whether it has a comment outside its captures.
    pub has_comment: bool,
}

pub struct Capture<'a> {
    pub name: &'a str,
    pub range: Range<usize>,
    /// It is one node with an operator, so its neighbours could split it.
    pub is_operation: bool,
    /// It is a list that has a comma after its last item. The range leaves that out.
    pub has_last_comma: bool,
    pub starts_with_comment: bool,
    pub ends_in_comment: bool,
    /// The innermost brackets round it within the match, both included.
    pub brackets: Option<Range<usize>>,
}

#[derive(Clone)]
struct Grammar(tree_sitter::Language);

type Doc = StrDoc<Grammar>;

impl ast_grep_core::Language for Grammar {
    fn extract_meta_var(&self, code: &str) -> Option<MetaVariable> {
        let name = |prefix| code.strip_prefix(prefix).filter(|name: &&str| name.chars().all(is_word)).map(Into::into);
        name(ONE).map(|name| MetaVariable::Capture(name, true)).or_else(|| name(MANY).map(MetaVariable::MultiCapture))
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.0.id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.0.field_id_for_name(field).map(Into::into)
    }

    fn build_pattern(&self, builder: &PatternBuilder) -> Result<Pattern, PatternError> {
        builder.build(|code| StrDoc::try_new(code, self.clone()))
    }
}

impl LanguageExt for Grammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        self.0.clone()
    }
}

pub fn captures(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('_')
}

/// Every match, in order, each before those within it.
pub fn sites<'a>(source: &Source, pattern: &[Piece<'a>], budget: &mut Budget) -> Result<Vec<Site<'a>>, Problem> {
    let (Some(language), Some(tree)) = (source.language(), source.tree()) else {
        let why = source.unparsed().map_or("has no grammar".to_owned(), |why| format!("is {why}"));
        return Err(format!("the file {why}, so use `s` with the flag r").into());
    };
    let grammar = Grammar((language.grammar)());
    let forms = lists::forms(pattern);
    let mut all = Vec::new();
    for (index, form) in forms.iter().enumerate() {
        match readings(language, &grammar, form) {
            Ok(readings) => all.extend(readings.into_iter().map(|(kind, reading)| (kind, reading, form))),
            Err(problem) if index == 0 => return Err(problem),
            Err(_) => {}
        }
    }
    // Another form must be the same kind of node: `($$$A, $B)` is a tuple, and `($B)` is not.
    let kinds: Vec<u16> =
        all.iter().filter(|(.., form)| std::ptr::eq(*form, &forms[0])).map(|(kind, ..)| *kind).collect();
    let root = AstGrep::doc(StrDoc { src: source.text().as_str().to_owned(), lang: grammar, tree: tree.clone() });
    let mut sites: Vec<Site> = Vec::new();
    for node in root.root().dfs() {
        let readings = if kinds.contains(&node.kind_id()) { &all[..] } else { &[] };
        for (_, reading, form) in readings.iter().filter(|(kind, ..)| *kind == node.kind_id()) {
            budget.spend(0)?;
            let site = reading.match_node(node.clone()).and_then(|found| site(source.text().as_str(), form, &found));
            sites.extend(site.filter(|site| sites.last().is_none_or(|last| last.range != site.range)));
        }
    }
    Ok(sites)
}

/// What ast-grep calls the variable that is piece `index`. Each wildcard gets a name, so that its extent is known.
fn key(name: &str, index: usize) -> String {
    if captures(name) { name.to_owned() } else { format!("_{index}") }
}

/// The pattern as each kind of node that it can be.
fn readings(language: &Language, grammar: &Grammar, pattern: &[Piece]) -> Result<Vec<(u16, Pattern)>, Problem> {
    let spell = |(index, piece): (usize, &Piece)| match *piece {
        Piece::Code(code) => code.to_owned(),
        Piece::Variable { name, many } => format!("{}{}", if many { MANY } else { ONE }, key(name, index)),
        Piece::Item(_) => format!("{ONE}{}", key("", index)),
    };
    let code: String = pattern.iter().enumerate().map(spell).collect();
    let read = |&(before, after): &Frame, is_strict: bool| {
        let root = AstGrep::try_new(&format!("{before}{code}{after}"), grammar.clone()).ok()?;
        let (top, range) = (root.root().get_inner_node(), before.len()..before.len() + code.len());
        let mut node = top.descendant_for_byte_range(range.start, range.end)?;
        while let Some(child) = node.child(0).filter(|child| child.byte_range() == node.byte_range()) {
            node = child;
        }
        // A statement may lack its semicolon, and a variable that stands for statements always does.
        let fits = node.start_byte() == range.start && node.end_byte() <= range.end + 1 && node != top;
        let is_faulty = |node: Node| node.is_error() || (node.is_missing() && node.kind() != ";");
        let is_sound =
            !top.has_error() || (!is_strict && !root.root().dfs().any(|each| is_faulty(each.get_inner_node())));
        (fits && is_sound).then(|| (node.kind_id(), Pattern::from(root.adopt(node))))
    };
    for is_strict in [true, false] {
        let mut readings: Vec<_> = frames(language).iter().filter_map(|frame| read(frame, is_strict)).collect();
        if readings.is_empty() {
            readings.extend(OTHER_FRAMES.iter().find_map(|frame| read(frame, is_strict)));
        }
        if !readings.is_empty() {
            return Ok(readings);
        }
    }
    Err(format!(
        "the pattern is not one whole expression, statement or type in {}; `s` with the flag r goes by text",
        language.name
    )
    .into())
}

/// Checks a match against the pattern's text. ast-grep passes over tokens that the pattern lacks, and they would be lost.
///
/// ```text
/// function $F() {}    is no match for    async function f() {}
/// f($X)               is one for         f(x,)
/// ```
fn site<'a>(text: &str, pattern: &[Piece<'a>], found: &NodeMatch<Doc>) -> Option<Site<'a>> {
    let whole = found.get_inner_node();
    let mut reader = Reader { text, whole, at: whole.start_byte(), words: Vec::new(), has_comment: false };
    let mut captured: Vec<Capture> = Vec::new();
    for (index, piece) in pattern.iter().enumerate() {
        match *piece {
            Piece::Code(code) => reader.expect(code)?,
            Piece::Variable { name, many } => {
                let (env, key) = (found.get_env(), key(name, index));
                let nodes = if many { env.get_multiple_matches(&key) } else { vec![env.get_match(&key)?.clone()] };
                let nodes: Vec<Node> = nodes.iter().map(|node| node.get_inner_node()).collect();
                let capture = capture(text, name, &nodes, whole, reader.at);
                reader.pass(&capture.range)?;
                captured.push(capture);
            }
            Piece::Item(name) => {
                let item = found.get_env().get_match(&key("", index))?.get_inner_node();
                reader.pass(&item.byte_range())?;
                match captured.last_mut().filter(|_| index > 1 && pattern[index - 2] == *piece) {
                    Some(list) => list.range.end = item.end_byte(),
                    None => captured.push(capture(text, name, &[item], whole, reader.at)),
                }
            }
        }
    }
    let is_all = matches!(text[reader.at..whole.end_byte()].trim(), "" | ";");
    let range = whole.start_byte()..reader.at;
    is_all.then_some(Site { range, captures: captured, code: reader.words, has_comment: reader.has_comment })
}

fn capture<'a>(text: &str, name: &'a str, mut nodes: &[Node], whole: Node, at: usize) -> Capture<'a> {
    let has_last_comma = nodes.last().is_some_and(|last| last.kind() == ",");
    nodes = &nodes[..nodes.len() - usize::from(has_last_comma)];
    let range = nodes.first().zip(nodes.last()).map_or(at..at, |(first, last)| first.start_byte()..last.end_byte());
    let mut brackets = None;
    let mut outer = Some(whole);
    while let Some((node, first)) = outer.zip(nodes.first()).filter(|(node, first)| node != *first) {
        let mut cursor = node.walk();
        let marks: Vec<Node> = node.children(&mut cursor).filter(|child| !child.is_named()).collect();
        let opener =
            marks.iter().rfind(|mark| matches!(mark.kind(), "(" | "[" | "{") && mark.end_byte() <= range.start);
        let closer = marks.iter().find(|mark| matches!(mark.kind(), ")" | "]" | "}") && mark.start_byte() >= range.end);
        brackets = opener.zip(closer).map(|(opener, closer)| opener.start_byte()..closer.end_byte()).or(brackets);
        outer = node.child_with_descendant(*first);
    }
    Capture {
        name,
        range,
        is_operation: matches!(nodes, [node] if operands::may_split(*node, text)),
        has_last_comma,
        starts_with_comment: nodes.first().is_some_and(Node::is_extra),
        ends_in_comment: nodes.last().is_some_and(Node::is_extra),
        brackets,
    }
}

/// Goes through the text of a match, past what a formatter may add: white space, commas, semicolons and comments.
struct Reader<'a> {
    text: &'a str,
    whole: Node<'a>,
    at: usize,
    words: Vec<usize>,
    has_comment: bool,
}

impl Reader<'_> {
    fn expect(&mut self, code: &str) -> Option<()> {
        for wanted in code.chars().filter(|each| !each.is_whitespace()) {
            while self.comment().is_some() || self.next()? != wanted {
                self.skip()?;
            }
            if is_word(wanted) && !self.text[..self.at].ends_with(is_word) {
                self.words.push(self.at);
            }
            self.at += wanted.len_utf8();
        }
        Some(())
    }

    /// Goes past a capture, or past the same code where a variable is there twice.
    fn pass(&mut self, captured: &Range<usize>) -> Option<()> {
        while self.at < captured.start && self.skip().is_some() {}
        if captured.is_empty() || self.at == captured.start {
            self.at = self.at.max(captured.end);
            return Some(());
        }
        self.expect(&self.text[captured.clone()])
    }

    fn next(&self) -> Option<char> {
        self.text.get(self.at..self.whole.end_byte())?.chars().next()
    }

    fn comment(&self) -> Option<Node<'_>> {
        self.next().filter(|mark| "#/-\\".contains(*mark))?;
        let leaf = self.whole.descendant_for_byte_range(self.at, self.at + 1)?;
        [Some(leaf), leaf.parent()].into_iter().flatten().find(|node| node.is_extra() && node.start_byte() == self.at)
    }

    fn skip(&mut self) -> Option<()> {
        if let Some((end, is_comment)) = self.comment().map(|node| (node.end_byte(), node.kind().contains("comment"))) {
            (self.at, self.has_comment) = (end, self.has_comment || is_comment);
        } else {
            self.at += self.next().filter(|next| next.is_whitespace() || ",;".contains(*next))?.len_utf8();
        }
        Some(())
    }
}
