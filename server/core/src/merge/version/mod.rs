//! One text as the merge sees it: its tokens, and the tree of its statements.

mod blocks;
mod layout;
mod tokens;

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;
use stet_grammars::{Backend, Markup, Spacing};

pub use self::blocks::{Node, ROOT};
pub use self::tokens::{Kind, Position, Token, hash};
use crate::edit::Edit;
use crate::syntax::Source;
use crate::text::{Text, indentation};

/// A key is no longer than this: `const a: Map<K, V> =`.
const MOST_KEY_TOKENS: usize = 16;

pub struct Version<'a> {
    pub source: &'a Source,
    pub text: &'a Text,
    pub spacing: Spacing,
    pub tokens: Vec<Token>,
    pub nodes: Vec<Node>,
    /// For each node, an id that is the same for the same code.
    pub hashes: Vec<u64>,
    /// For each token, the innermost node round it.
    owners: Vec<u32>,
}

impl<'a> Version<'a> {
    pub fn of(source: &'a Source) -> Self {
        let (spacing, tokens) = (tokens::spacing(source), tokens::of(source));
        let nodes = blocks::of(source, &tokens, spacing);
        let mut owners = vec![0; tokens.len()];
        nodes.iter().enumerate().for_each(|(index, node)| owners[node.tokens.clone()].fill(index as u32));
        let mut this = Self { source, text: source.text(), spacing, tokens, nodes, hashes: Vec::new(), owners };
        this.hashes = this.node_hashes();
        this
    }

    /// Where indentation has meaning, the shape of the tree is part of the code.
    fn node_hashes(&self) -> Vec<u64> {
        let (mut hashes, mut shapes) = (vec![0; self.nodes.len()], vec![0; self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            for &child in node.children.iter().filter(|_| self.spacing != Spacing::Free) {
                let start = self.nodes[child].tokens.start;
                if self.tokens[start].position == Position::First && !self.is_comment(child) {
                    shapes[index] = hash((shapes[index], start - node.tokens.start + 1, shapes[child]));
                }
            }
            hashes[index] = self.hash(self.code(index)) ^ shapes[index];
        }
        hashes
    }

    pub fn hash(&self, tokens: Range<usize>) -> u64 {
        let mut hasher = FxHasher::default();
        self.ids(tokens).for_each(|id| hasher.write_u64(id));
        hasher.finish()
    }

    /// The same for the same code.
    pub fn ids(&self, tokens: Range<usize>) -> impl Iterator<Item = u64> {
        self.tokens[tokens].iter().enumerate().map(|(at, token)| token.id ^ u64::from(at > 0 && token.follows_comma))
    }

    /// The indexes of the names, numbers and strings among `tokens`, or of them all if there is none.
    pub fn words(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let has_words = self.tokens[tokens.clone()].iter().any(Token::is_word);
        tokens.filter(move |&at| !has_words || self.tokens[at].is_word())
    }

    /// Without quotes, or the `!` of Ruby's `stop!`.
    pub fn bare_words(&self, tokens: Range<usize>) -> Vec<&'a str> {
        self.words(tokens).map(|at| self.spelling(at).trim_matches(['"', '\'', '!'])).collect()
    }

    pub fn spelling(&self, token: usize) -> &'a str {
        self.tokens.get(token).map_or("", |token| &self.text[token.bytes()])
    }

    pub fn is(&self, token: usize, kind: Kind) -> bool {
        self.tokens.get(token).is_some_and(|token| token.kind == kind)
    }

    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes().start..self.tokens[tokens.end - 1].bytes().end
    }

    /// The layout before a token, or after the last.
    pub fn gap(&self, token: usize) -> Range<usize> {
        let start = token.checked_sub(1).map_or(0, |before| self.tokens[before].bytes().end);
        start..self.tokens.get(token).map_or(self.text.len(), |token| token.bytes().start)
    }

    /// The first token that starts at `offset` or later.
    pub fn token_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.bytes().start < offset)
    }

    pub fn tokens_in(&self, bytes: &Range<usize>) -> Range<usize> {
        self.token_from(bytes.start)..self.token_from(bytes.end)
    }

    /// The tokens on the lines from that of `first` to that of `last`.
    pub fn lines_round(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens_in(&self.text.bytes_of(&(self.line(first)..self.text.line_count().min(self.line(last)) + 1)))
    }

    /// The line of a token. Past the last token, that is one past the last line.
    pub fn line(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.text.line_count() + 1, Token::line)
    }

    /// The lines between a token and the one before it.
    pub fn lines_before(&self, token: usize) -> Range<usize> {
        let start = token.checked_sub(1).map_or(1, |before| self.line(before) + 1);
        start..self.line(token).max(start)
    }

    pub fn starts_line(&self, token: usize) -> bool {
        self.tokens.get(token).is_none_or(Token::starts_line)
    }

    pub fn margin(&self, token: usize) -> &'a str {
        indentation(self.text.line(self.line(token)))
    }

    /// Whether a comma parts the code from `token` on from that before it.
    pub fn follows_comma(&self, token: usize) -> bool {
        self.tokens[token..].iter().find(|each| !each.is_comment).is_some_and(|next| next.follows_comma)
    }

    /// Whether `token` may be the first of a list, as `a` is in `f(a)` and `import a`.
    pub fn starts_list(&self, token: usize) -> bool {
        let last = self.tokens[..token].iter().rfind(|each| !each.is_comment);
        let opens = |last: &Token| last.kind == Kind::Open || last.kind == Kind::Keyword && last.opener().is_none();
        last.is_some_and(opens) && !self.follows_comma(token)
    }

    /// Whether a line, an item or a comment starts at `token`, so that what is before it may change by itself.
    pub fn is_boundary(&self, token: usize) -> bool {
        let (Some(last), Some(next)) = (self.tokens.get(token.wrapping_sub(1)), self.tokens.get(token)) else {
            return true;
        };
        let is_code = self.is_code() && !last.is_comment;
        let goes_on = is_code && matches!(self.spelling(token - 1), "&&" | "||" | "|" | "\\");
        next.starts_line() && !goes_on
            || next.follows_comma
            || next.kind == Kind::Close
            || last.kind == Kind::Open
            || next.is_comment && !last.is_comment
    }

    /// The innermost opening bracket round the point before `token`.
    pub fn opener(&self, token: usize) -> Option<usize> {
        self.tokens.get(token)?.opener()
    }

    pub fn code(&self, node: usize) -> Range<usize> {
        self.nodes[node].tokens.clone()
    }

    /// The runs of a node's tokens that are in none of its children.
    pub fn own(&self, node: usize) -> impl Iterator<Item = Range<usize>> {
        let (code, children) = (self.code(node), self.nodes[node].children.iter().map(|&at| &self.nodes[at].tokens));
        let starts = std::iter::once(code.start).chain(children.clone().map(|child| child.end));
        let ends = children.map(|child| child.start).chain([code.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty())
    }

    pub fn head(&self, node: usize) -> Range<usize> {
        let start = self.nodes[node].tokens.start;
        (node != ROOT).then(|| self.own(node).next()).flatten().unwrap_or(start..start)
    }

    /// What tells a block from its siblings: its head, or its first line with a word, as for `{` / `"id": 1,`.
    pub fn signature(&self, node: usize) -> Option<u64> {
        let (head, &first) = (self.head(node), self.nodes[node].children.first()?);
        let has_words = self.tokens[head.clone()].iter().any(Token::is_word);
        Some(hash((self.hash(head), (!has_words).then(|| self.hash(self.head(first))))))
    }

    /// What `tokens` give a value to: the `x` of `x = 1`, or the `"k"` of `"k": 1`.
    pub fn key(&self, tokens: Range<usize>) -> Option<Range<usize>> {
        // A link's definition in Markdown.
        if self.spelling(tokens.start) == "[" && self.spacing == Spacing::Literal && self.starts_line(tokens.start) {
            let end = tokens.clone().take(MOST_KEY_TOKENS).find(|&at| self.spelling(at) == "]")? + 1;
            return (self.spelling(end) == ":").then_some(tokens.start..end);
        }
        let is_name = |first: &&Token| first.is_word() || &self.text[first.bytes()] == "$";
        let first = self.tokens.get(tokens.start).filter(|first| is_name(first) && !first.is_comment)?;
        let is_code = self.is_code() || self.spacing == Spacing::Free;
        let assigns = |&at: &usize| match self.spelling(at) {
            "=" | ":=" | "=>" => is_code || self.source.language().is_none(),
            ">=" | "<=" | "!=" | "~=" => self.source.language().is_none(),
            ":" => is_code && self.gap(at).is_empty(),
            _ => false,
        };
        let mut candidates =
            tokens.clone().take(MOST_KEY_TOKENS).filter(|&at| self.tokens[at].opener() == first.opener());
        let end = candidates.find(assigns)?;
        // In plain text `+=` is two marks.
        Some(tokens.start..if is_code { end } else { (tokens.start..end).rfind(|&at| self.tokens[at].is_word())? + 1 })
    }

    pub fn is_code(&self) -> bool {
        self.source.language().is_some_and(|language| language.is_code())
    }

    pub fn is_prose(&self) -> bool {
        self.source.language().is_some_and(|language| matches!(language.backend, Backend::Markdown))
    }

    /// Whether it is mostly words for people.
    pub fn is_document(&self) -> bool {
        self.is_prose() || self.source.language().is_none_or(|language| language.markup == Some(Markup::Html))
    }

    pub fn owner(&self, token: usize) -> usize {
        self.owners.get(token).map_or(ROOT, |&node| node as usize)
    }

    /// `node` and the nodes round it, from the inside out.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(node), |&node| (node != ROOT).then(|| self.nodes[node].parent))
    }

    pub fn descendants(&self, node: usize) -> impl Iterator<Item = usize> {
        (node + 1..self.nodes.len()).take_while(move |&at| self.nodes[at].depth > self.nodes[node].depth)
    }

    /// The innermost node that has both `token` and the one before it.
    pub fn spanning(&self, token: usize) -> usize {
        self.ancestors(self.owner(token)).find(|&node| self.nodes[node].tokens.start < token).unwrap_or(ROOT)
    }

    /// The outermost nodes that lie wholly within `tokens`.
    pub fn nodes_in(&self, tokens: Range<usize>) -> Vec<usize> {
        let (mut found, mut at) = (Vec::new(), tokens.start);
        while at < tokens.end {
            let is_within = |&node: &usize| {
                node != ROOT && self.nodes[node].tokens.start == at && self.code(node).end <= tokens.end
            };
            let outermost = self.ancestors(self.owner(at)).take_while(is_within).last();
            at = outermost.map_or(at + 1, |node| self.nodes[node].tokens.end);
            found.extend(outermost);
        }
        found
    }

    /// The nodes that make up `tokens`, unless some token is in none of them.
    pub fn whole_nodes(&self, tokens: &Range<usize>) -> Option<Vec<usize>> {
        let nodes = self.nodes_in(tokens.clone());
        let covered: usize = nodes.iter().map(|&node| self.nodes[node].tokens.len()).sum();
        (covered == tokens.len() && covered > 0).then_some(nodes)
    }

    /// The statement that `node` is, or is a wrapped line of.
    pub fn statement(&self, node: usize) -> usize {
        let is_wrapped = |node: usize| {
            let (first, parent) = (&self.tokens[self.nodes[node].tokens.start], self.nodes[node].parent);
            match (self.spacing, first.opener().filter(|&opener| opener >= self.nodes[parent].tokens.start)) {
                _ if parent == ROOT || first.is_comment || self.nodes[node].name.is_some() => false,
                (Spacing::Indented, _) => first.position == Position::Wrapped,
                (_, Some(opener)) => !self.spelling(opener).ends_with('{') && !self.is_import_group(parent),
                (Spacing::Free, None) => {
                    first.kind == Kind::Mark
                        && self.head(parent).start < self.nodes[node].tokens.start
                        && self.spelling(self.nodes[node].tokens.start) != "<"
                }
                (Spacing::Literal, None) => false,
            }
        };
        self.ancestors(node).find(|&node| node == ROOT || !is_wrapped(node)).unwrap_or(ROOT)
    }

    /// Whether a node is a comment, and not a symbol that starts with one.
    pub fn is_comment(&self, node: usize) -> bool {
        self.nodes[node].name.is_none()
            && self.tokens[self.nodes[node].tokens.clone()].iter().all(|token| token.is_comment)
    }

    /// Whether the line that starts at `token` is about the code below it: a comment, `#[cfg(unix)]` or `@Nullable`.
    pub fn leads_in(&self, token: usize) -> bool {
        let Some(first) = self.tokens.get(token) else { return false };
        let line = self.text.line(first.line()).trim_ascii();
        let is_attribute = (line.starts_with("#[") || line.starts_with('@')) && !line.ends_with([';', ',', '{', '}']);
        first.is_comment || is_attribute && self.is_code() && self.spacing == Spacing::Free
    }

    /// Whether a node has statements of its own after its head.
    pub fn has_body(&self, node: usize) -> bool {
        self.nodes[node]
            .children
            .last()
            .is_some_and(|&last| self.statement(last) == last && self.nodes[last].tokens.start >= self.head(node).end)
    }

    /// `1`, `"a"`, `None` or `[]`.
    pub fn is_literal(&self, tokens: &Range<usize>) -> bool {
        let is_name = |at: usize| self.is(at, Kind::Name) && !matches!(self.spelling(at), "None" | "nil" | "NULL");
        !tokens.clone().any(|at| is_name(at) || self.tokens[at].is_comment)
    }

    /// Whether `tokens` are whole items of a list with commas.
    pub fn are_items(&self, tokens: &Range<usize>) -> bool {
        let (is_later, has_more) = (self.follows_comma(tokens.start), self.follows_comma(tokens.end));
        let is_last =
            self.is(tokens.end, Kind::Close) || self.starts_line(tokens.end) && self.opener(tokens.start).is_none();
        (is_later && (has_more || is_last) || has_more && self.starts_list(tokens.start))
            && self.opener(tokens.start) == self.opener(tokens.end)
            && !self.tokens[tokens.clone()].iter().all(|token| token.is_comment)
    }

    /// Whether a node is an import of a file or a type, as `import a`, `pub use a;` and `#include <a>` are.
    pub fn is_import(&self, node: usize) -> bool {
        let (this, imports) = (&self.nodes[node], self.source.language().map_or(&[][..], |language| language.imports));
        let is_member = node != ROOT && this.parent == ROOT || self.nodes[this.parent].name.is_some() && !this.is_local;
        let is_word = |at: usize| imports.contains(&self.spelling(at)) && !self.tokens[at].is_comment;
        let is_modifier = |&at: &usize| matches!(self.tokens[at].kind, Kind::Keyword | Kind::Open | Kind::Close);
        let starts = is_word(this.tokens.start) || self.code(node).take_while(is_modifier).any(is_word);
        this.name.is_none() && is_member && starts && self.key(self.code(node)).is_none()
            || self.is_import_group(this.parent) && !self.is_comment(node)
    }

    /// Go's `import (`, but not JavaScript's `import(` or C#'s `using (`, which hold code.
    fn is_import_group(&self, node: usize) -> bool {
        self.source.language().is_some_and(|language| language.import_groups)
            && node != ROOT
            && self.nodes[node].parent == ROOT
            && self.is_import(node)
            && self.spelling(self.code(node).start + 1) == "("
    }

    /// Whether a node means the same wherever it stands among its siblings, and once is enough.
    pub fn is_declaration(&self, node: usize) -> bool {
        self.nodes[node].name.is_some() || self.is_import(node)
    }

    /// Whether `edit`, which gives `after`, brings in a syntax error.
    pub fn is_broken_by(&self, edit: &Edit, after: &Self) -> bool {
        after.is_unbalanced() && !self.is_unbalanced() || self.source.broken_by(edit, after.source).is_some()
    }

    /// Whether a bracket has no mate, as while someone types.
    pub fn is_unbalanced(&self) -> bool {
        let is_bracket = |token: &Token| matches!(&self.text[token.bytes()], "(" | ")" | "[" | "]" | "{" | "}");
        self.spacing != Spacing::Literal
            && self.tokens.iter().any(|token| token.kind == Kind::Mark && !token.is_comment && is_bracket(token))
    }
}
