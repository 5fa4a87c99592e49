//! A text as a tree of statements. Symbols shape it where there are any, and brackets and indentation elsewhere.
//!
//! A wrapped statement has its later lines as children, so it is one node however a formatter breaks it.

use std::ops::Range;

use stet_grammars::{Backend, Guard, Spacing};

use super::tokens::{Kind, Position, Token, hash};
use crate::indent::columns;
use crate::syntax::{Source, Symbol, SymbolKind};
use crate::text::Text;

/// Deeper lines are siblings, which bounds every recursion.
const MAX_DEPTH: usize = 48;

/// How a label's line starts and ends in reStructuredText, AsciiDoc, MyST and HTML.
const LABELS: [(&str, &str); 5] = [(".. _", ":"), ("[[", "]]"), ("(", ")="), ("<a ", "\"></a>"), ("<a ", "/>")];

/// The node of the whole text. The others follow it in the text's order, each before its children.
pub const ROOT: usize = 0;

#[derive(Debug, Default)]
pub struct Node {
    pub tokens: Range<usize>,
    pub parent: usize,
    pub children: Vec<usize>,
    pub depth: usize,
    /// The last run of its parent's own tokens before it: the head, or an `else`.
    pub clause: Range<usize>,
    /// The bytes of its name, and an id for the name, if it is a symbol or a section.
    pub name: Option<(Range<usize>, u64)>,
    /// Whether it only adds to a type that is defined elsewhere.
    pub extends: bool,
    /// Whether it is a function, or is inside one.
    pub is_local: bool,
}

impl Node {
    /// The same for the statements of one clause.
    pub fn block(&self) -> (usize, usize) {
        (self.parent, self.clause.start)
    }
}

/// A symbol, in tokens.
struct Definition {
    span: Range<usize>,
    head: Range<usize>,
    name: Option<(Range<usize>, u64)>,
    is_function: bool,
    extends: bool,
}

/// A node that later lines may join.
struct Open {
    node: usize,
    width: usize,
    /// Lines that start before this token are inside it, whatever their indentation.
    holds: usize,
    /// No line from this token on is inside it.
    limit: usize,
    head: Range<usize>,
    /// Whether indentation alone makes a line its child. It does not under a comment, a `;`, or an `#if` at the margin.
    nests: bool,
    /// How many of its children come before the last line of its own.
    closed: usize,
    /// Children that are part of its head, if a body follows.
    wrapped_head: Option<usize>,
}

struct Builder<'a> {
    text: &'a Text,
    tokens: &'a [Token],
    spacing: Spacing,
    clauses: &'static [&'static str],
    nodes: Vec<Node>,
    open: Vec<Open>,
}

pub fn of(source: &Source, tokens: &[Token], spacing: Spacing) -> Vec<Node> {
    let text = source.text();
    let clauses = source.language().map_or(&[][..], |language| language.clauses);
    let mut builder = Builder { text, tokens, spacing, clauses, nodes: vec![Node::default()], open: Vec::new() };
    builder.nodes[ROOT].tokens = 0..tokens.len();
    let rows = builder.rows();
    let mut definitions = if source.language().is_some() { symbols(source, tokens) } else { builder.sections(&rows) };
    if source.language().is_none_or(|language| matches!(language.backend, Backend::Markdown)) {
        builder.take_in_labels(&rows, &mut definitions);
    }
    let mut definitions = definitions.into_iter().peekable();
    let mut documents = builder.documents(source, &rows).into_iter().peekable();
    for (row, width) in rows {
        if let Some(document) = documents.next_if(|document| document.start == row.start) {
            builder.open.clear();
            builder.start(&row, width);
            (builder.open[0].holds, builder.open[0].limit) = (document.end, document.end);
        }
        while definitions.next_if(|each| each.span.start < row.start).is_some() {}
        builder.add(row.clone(), width, definitions.next_if(|each| each.span.start == row.start));
    }
    let mut nodes = builder.nodes;
    for parent in 1..nodes.len() {
        let (mut clause, mut end) = (0..0, nodes[parent].tokens.start);
        for child in nodes[parent].children.clone() {
            if end < nodes[child].tokens.start {
                clause = end..nodes[child].tokens.start;
            }
            (nodes[child].clause, end) = (clause.clone(), nodes[child].tokens.end);
        }
    }
    nodes
}

fn symbols(source: &Source, tokens: &[Token]) -> Vec<Definition> {
    let within = |bytes: &Range<usize>| {
        let at = |offset: usize| tokens.partition_point(|token| token.bytes().start < offset);
        at(bytes.start)..at(bytes.end)
    };
    let definition = |symbol: &Symbol| {
        let id = if symbol.extends {
            hash(tokens[within(&symbol.head)].iter().map(|token| token.id).collect::<Vec<_>>())
        } else {
            // A Go method's receiver is part of its path, and no block round it says so.
            hash(
                &symbol.path
                    [if symbol.depth == 0 && symbol.kind == SymbolKind::Method { 0 } else { symbol.path.len() - 1 }..],
            )
        };
        Definition {
            span: within(&symbol.span),
            head: within(&symbol.head),
            // An element of a list is named by its index, which says nothing of what it is.
            name: (!symbol.name.is_empty()).then(|| (symbol.name.clone(), id)),
            extends: symbol.extends,
            is_function: matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method),
        }
    };
    let mut found: Vec<_> = source.symbols().iter().filter(|symbol| !symbol.path.is_empty()).map(definition).collect();
    found.sort_by_key(|each| each.span.start);
    found
}

impl Builder<'_> {
    /// The tokens of each line, with the lines that only go on from it, and its indentation.
    fn rows(&self) -> Vec<(Range<usize>, usize)> {
        let mut rows: Vec<(Range<usize>, usize)> = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            match rows.last_mut() {
                Some((row, _)) if self.goes_on(token, row) => row.end = at + 1,
                _ => rows.push((at..at + 1, columns(self.text.line(token.line())))),
            }
        }
        // A comment at the margin does not end the block that it is in.
        let mut next_width = 0;
        for (row, width) in rows.iter_mut().rev() {
            if self.tokens[row.start].is_comment {
                *width = next_width.max(*width);
            } else {
                next_width = *width;
            }
        }
        rows
    }

    /// A line goes on inside a string, and inside brackets that have an item on their first line: `f(a,` / `b)`.
    fn goes_on(&self, token: &Token, row: &Range<usize>) -> bool {
        let hangs = |opener: usize| {
            let next = &self.tokens[opener + 1];
            !self.text[self.tokens[opener].bytes()].ends_with('{') && !next.starts_line() && !next.is_comment
        };
        matches!(token.position, Position::Later | Position::Verbatim)
            || token.opener().is_some_and(|opener| opener >= row.start && hangs(opener))
    }

    /// In plain text, `[name]` or an underlined title starts a section. It runs to the next whose underline is the same,
    /// or was first used earlier.
    fn sections(&self, rows: &[(Range<usize>, usize)]) -> Vec<Definition> {
        let (mut found, mut styles, mut open) = (Vec::<Definition>::new(), Vec::new(), Vec::<(usize, usize)>::new());
        for (index, (row, _)) in rows.iter().enumerate().filter(|(_, (_, width))| *width == 0) {
            let (first, line) = (&self.tokens[row.start], self.line_of(row).trim_ascii_end());
            let under = rows
                .get(index + 1)
                .map(|next| &next.0)
                .filter(|next| self.tokens[next.start].line() == first.line() + 1);
            let is_rule = |rule: &str| {
                rule.len() >= 3
                    && rule.starts_with(['=', '-', '~', '^', '+'])
                    && rule.bytes().all(|each| each == rule.as_bytes()[0])
            };
            let (style, end) =
                match under.filter(|under| is_rule(self.line_of(under).trim_ascii_end()) && !is_rule(line)) {
                    Some(under) => (&self.line_of(under)[..1], under.end),
                    None if line.starts_with('[') && line.find(']') == Some(line.len() - 1) => ("[", row.end),
                    None => continue,
                };
            styles.extend((!styles.contains(&style)).then_some(style));
            let level = styles.iter().take_while(|&&earlier| earlier != style).count();
            while let Some((_, ended)) = open.pop_if(|(outer, _)| *outer >= level) {
                found[ended].span.end = row.start;
            }
            open.push((level, found.len()));
            let (span, name) = (
                row.start..self.tokens.len(),
                Some((first.bytes().start..self.tokens[row.end - 1].bytes().end, hash(line))),
            );
            found.push(Definition { span, head: row.start..end, name, is_function: false, extends: false });
        }
        found
    }

    /// What lies between the `---` lines of a YAML file that has several documents.
    fn documents(&self, source: &Source, rows: &[(Range<usize>, usize)]) -> Vec<Range<usize>> {
        let is_yaml = source.language().is_some_and(|language| language.guard == Guard::Keys);
        let runs =
            rows.split(|(row, _)| !is_yaml || self.text.line(self.tokens[row.start].line()).trim_ascii_end() == "---");
        let mut found = Vec::from_iter(runs.filter_map(|run| Some(run.first()?.0.start..run.last()?.0.end)));
        found.retain(|document| self.tokens[document.clone()].iter().any(|token| !token.is_comment));
        if found.len() > 1 { found } else { Vec::new() }
    }

    /// A label above a title, such as `.. _name:` or `<a name="name"></a>`, is part of that title's section.
    fn take_in_labels(&self, rows: &[(Range<usize>, usize)], sections: &mut [Definition]) {
        let is_label = |row: &&Range<usize>| {
            let line = self.line_of(row).trim_ascii_end();
            LABELS.iter().any(|(start, end)| line.starts_with(start) && line.ends_with(end))
        };
        let start = |title: usize| {
            let above = rows[..rows.partition_point(|(row, _)| row.start < title)].iter().rev().map(|(row, _)| row);
            above.take_while(is_label).last().map_or(title, |row| row.start)
        };
        for Definition { span, head, .. } in sections {
            head.start = start(span.start);
            *span = head.start..if span.end < self.tokens.len() { start(span.end) } else { span.end };
        }
    }

    fn add(&mut self, row: Range<usize>, width: usize, definition: Option<Definition>) {
        while self.open.last().is_some_and(|top| !self.is_inside(top, &row, width)) {
            self.open.pop();
        }
        if let Some(definition) = definition {
            self.start(&row, width);
            let (top, node) = (self.open.len() - 1, self.nodes.len() - 1);
            let (top, node) = (&mut self.open[top], &mut self.nodes[node]);
            top.limit = top.limit.min(definition.span.end);
            (top.holds, top.head) = (top.limit, definition.head);
            node.extends = definition.extends;
            (node.name, node.is_local) = (definition.name, node.is_local || definition.is_function);
        }
        match self.open.last() {
            Some(top) if top.head.start < row.end && row.start < top.head.end || self.closes(top, &row, width) => {}
            _ => self.start(&row, width),
        }
        let first = self.line_of(&row);
        let ends = self.tokens[row.clone()].iter().filter_map(Token::mate).max().map_or(0, |last| last + 1);
        let ends_head = first.starts_with([')', ']', '{', '>']);
        if let Some(top) = self.open.last_mut() {
            let children = self.nodes[top.node].children.len();
            top.wrapped_head =
                ends_head.then(|| top.wrapped_head.unwrap_or(top.closed)).filter(|&from| from < children);
            (top.holds, top.closed) = (top.holds.max(ends), children);
        }
        self.open.iter().for_each(|each| self.nodes[each.node].tokens.end = row.end);
    }

    fn start(&mut self, row: &Range<usize>, width: usize) {
        self.open.truncate(MAX_DEPTH);
        // `def f(` / `a,` / `):` is all head, now that a body follows.
        if let Some((node, from)) = self.open.last_mut().and_then(|top| Some((top.node, top.wrapped_head.take()?))) {
            let first = self.nodes[node].children[from];
            self.nodes[node].children.truncate(from);
            self.nodes.truncate(first);
            self.open.iter_mut().rev().take(1).for_each(|top| top.closed = from);
        }
        let (top, node, first) = (self.open.last(), self.nodes.len(), &self.tokens[row.start]);
        let parent = top.map_or(ROOT, |top| top.node);
        let is_outdented =
            self.line_of(row).starts_with('#') && first.opener().is_some() && top.is_some_and(|top| width <= top.width);
        let last = self.tokens[row.clone()].iter().rfind(|token| !token.is_comment);
        let is_ended = self.spacing == Spacing::Free && last.is_some_and(|last| &self.text[last.bytes()] == ";");
        let (limit, nests) = (top.map_or(usize::MAX, |top| top.limit), !first.is_comment && !is_outdented && !is_ended);
        let (depth, is_local) = (self.open.len() + 1, self.nodes[parent].is_local);
        self.nodes[parent].children.push(node);
        self.nodes.push(Node { tokens: row.clone(), parent, depth, is_local, ..Node::default() });
        self.open.push(Open { node, width, holds: 0, limit, head: 0..0, nests, closed: 0, wrapped_head: None });
    }

    fn is_inside(&self, top: &Open, row: &Range<usize>, width: usize) -> bool {
        let first = &self.tokens[row.start];
        let closes_outer = first.kind == Kind::Close && first.mate() < Some(self.nodes[top.node].tokens.start);
        // A symbol's span leaves out the comments at the end of its body.
        if row.start >= top.limit {
            return first.is_comment && top.nests && columns(self.text.line(first.line())) > top.width;
        }
        row.start < top.holds || !closes_outer && top.nests && (width > top.width || self.closes(top, row, width))
    }

    /// Whether `row` is a later line of the open node itself, such as `} else {`, `</div>` or `end`.
    fn closes(&self, top: &Open, row: &Range<usize>, width: usize) -> bool {
        let (node, tokens, line) = (&self.nodes[top.node], &self.tokens[row.clone()], self.line_of(row));
        if tokens[0].kind == Kind::Close {
            return tokens[0].mate() >= Some(node.tokens.start);
        }
        if width != top.width || tokens[0].is_comment || row.start == node.tokens.start {
            return false;
        }
        // The `else` of a wrapped `a if b else c` is no clause, nor is the arm `else -> c`.
        if tokens[0].kind == Kind::Keyword
            && tokens.get(1).is_none_or(|next| !matches!(&self.text[next.bytes()], "->" | "=>"))
            && tokens[0].position != Position::Wrapped
            && self.clauses.contains(&&self.text[tokens[0].bytes()])
        {
            return node.name.is_none() || row.start < top.limit;
        }
        let follows_children = node.children.len() > top.closed;
        let is_end_word = self.spacing != Spacing::Indented
            && matches!(tokens, [first, rest @ ..] if first.kind == Kind::Keyword
                && rest.iter().all(|each| each.kind == Kind::Close));
        let last = &self.tokens[row.start - 1];
        let opens_body =
            line.trim_ascii_end() == "{" && (last.is_word() || self.text[last.bytes()].ends_with([')', '>']));
        opens_body
            || follows_children
                && (is_end_word
                    || line.starts_with([')', ']', '}', '>'])
                    || line.starts_with("</")
                    || line.starts_with("/>"))
    }

    fn line_of(&self, row: &Range<usize>) -> &str {
        self.text.line(self.tokens[row.start].line()).trim_ascii_start()
    }
}
