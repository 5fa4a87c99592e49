//! Builds an [`Index`] in one walk of a tree. `docs/rename.md` lists the captures and settings that steer it.
//!
//! A pattern leaves marks on the nodes that it captures, which the walk picks up when it gets there.

mod braced_slice;
mod braces;
mod declarations;
mod expressions;
mod imports;
mod slice;
mod statements;
mod tokens;

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};

use self::slice::Slice;
use super::index::{
    Binding, Dialect, Expr, ExprId, Form, Index, Kind, Kinds, Lacking, Language, Members, NOTHING, Passed, Scope,
    ScopeId, ScopeKind, TOP, UNKNOWN, Use,
};
use crate::syntax::{Match, Query, Source, first_meeting, walk};
use crate::text::Text;

/// How far code in macros and strings is followed into more of the same.
const MAX_EMBEDDING: usize = 8;

/// What a node has from those round it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    scope: ScopeId,
    /// Names here are being defined, like this one.
    declares: Option<Declaration<'a>>,
    /// Names here are imported from this.
    from: Option<ExprId>,
    in_type: bool,
}

#[derive(Clone, Copy)]
struct Declaration<'a> {
    kind: Kind,
    scope: ScopeId,
    end: usize,
    flags: [&'a str; 2],
}

/// What a pattern says about a node further in.
#[derive(Clone, Copy, Default)]
struct Mark<'a> {
    scope: Option<ScopeId>,
    declares: Option<Declaration<'a>>,
    from: Option<Option<ExprId>>,
    in_type: Option<bool>,
    /// The value that a pattern here takes apart, or that a literal here has to be.
    subject: ExprId,
    /// What a callback's parameter is given, if it has no type. For an argument, the others of its call.
    given: ExprId,
    kinds: Option<Kinds>,
    flags: &'a str,
    /// It is dealt with.
    is_done: bool,
    /// A function's body, which needs no scope of its own.
    is_body: bool,
    /// It is directly in a literal, so the name of a method is a key.
    is_entry: bool,
}

/// Code in a macro or a string.
struct Embedded<'a> {
    range: Range<usize>,
    context: Context<'a>,
    /// The expression that it stands for, if it is one.
    expr: Option<ExprId>,
    depth: usize,
}

struct Indexer<'a> {
    query: &'a Query,
    text: &'a str,
    name: &'a str,
    /// Where `name` is in the text, as a word.
    words: &'a [Range<usize>],
    /// Those, and where a function may give a value to a name outside it. `None` if every body is needed.
    needed: Option<&'a [Range<usize>]>,
    notes_passed: bool,
    /// The tree is a slice's, which has no error.
    is_sliced: bool,
    /// What the tree lacks, and the walk has not yet passed over anyway. The first is last.
    guesses: Vec<Range<usize>>,
    index: Index,
    /// Names that are given a value away from their definition, and that value.
    assignments: Vec<(ExprId, ExprId)>,
    embedded: Vec<Embedded<'a>>,
    /// Each attribute that has the name, and where the definition below it starts.
    attributes: Vec<(Range<usize>, usize)>,
    /// If the tree being walked is of pieces of the text: where each starts in the tree and in the text.
    starts: Vec<(usize, usize)>,
    /// How deeply that tree is embedded.
    depth: usize,
    marks: FxHashMap<usize, Mark<'a>>,
    /// The expressions that have been promised for nodes further in.
    slots: FxHashMap<usize, ExprId>,
}

/// How much of a file is indexed.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    /// All of it, and the values that it passes are noted.
    Whole,
    /// All but the bodies of functions that lack the name.
    Skeleton,
    /// A [`Slice`] with the definitions of these names, or the skeleton in a language that has none.
    Slice(&'a [String]),
}

/// `words` are where `name` is in the text. `None` if the language has no `scopes.scm`, or the text no tree.
pub fn index(source: &Source, name: &str, words: &[Range<usize>], extent: Extent) -> Option<Index> {
    let (query, text) = (source.scopes_query()?, source.text().as_str());
    let start =
        |tree: &Tree, parsed: &str| Indexer::new(query, text, name, words, &query.at(tree.root_node(), parsed)?);
    if let Extent::Slice(asked) = extent
        && let Some(Slice { text: cut, starts, lacking }) = Slice::of(source, words, asked)
        && let piece = Source::new(Text::new(cut), source.language())
        && let Some(tree) = piece.tree().filter(|tree| !tree.root_node().has_error())
    {
        let indexer = Indexer { starts, is_sliced: true, ..start(tree, piece.text().as_str())? };
        return Some(Index { lacking, ..indexer.run(source, tree, piece.text().as_str())? });
    }
    if let Extent::Whole = extent {
        return Indexer { notes_passed: true, ..start(source.tree()?, text)? }.run(source, source.tree()?, text);
    }
    let mut needed: Vec<usize> = words.iter().map(|word| word.start).chain(source.outer_assignments()).collect();
    needed.sort_unstable();
    let needed: Vec<Range<usize>> = needed.into_iter().map(|at| at..at + 1).collect();
    let of = |tree: &Tree, mut guesses: Vec<Range<usize>>| {
        guesses.reverse();
        Indexer { needed: Some(&needed), guesses, ..start(tree, text)? }.run(source, tree, text)
    };
    let quickly = source.tree_without_bodies(&needed).and_then(|(tree, guesses)| of(&tree, guesses));
    quickly.or_else(|| of(source.tree()?, Vec::new()))
}

fn dialect(file: &Match) -> Option<Dialect> {
    let words = |key| file.setting(key).unwrap_or_default();
    Some(Dialect {
        language: match file.setting("language")? {
            "python" => Language::Python,
            "rust" => Language::Rust,
            "go" => Language::Go,
            "java" => Language::Java,
            _ => Language::Ecmascript,
        },
        members: match words("members") {
            "body" => Members::Body,
            "everywhere" => Members::Everywhere,
            _ => Members::Nowhere,
        },
        constructor: words("constructor"),
        flags: words("is"),
        builtins: words("builtins"),
        containers: words("containers"),
        wrappers: words("wrappers"),
        opaque: words("opaque"),
        builtin_members: words("builtin-members"),
        hooks: words("hooks"),
        lookups: words("lookups"),
        reachable: file.setting("reachable").map_or(Kinds::ALL, Kinds::named),
    })
}

impl<'a> Indexer<'a> {
    /// `file` is the query's match for the root.
    fn new(query: &'a Query, text: &'a str, name: &'a str, words: &'a [Range<usize>], file: &Match) -> Option<Self> {
        let index = Index {
            dialect: dialect(file)?,
            package: String::new(),
            unnamed_imports: Vec::new(),
            scopes: vec![Scope { kind: ScopeKind::Module, range: 0..text.len(), ..Scope::default() }],
            bindings: Vec::new(),
            exprs: vec![Expr::Unknown, Expr::Nothing],
            uses: Vec::new(),
            passed: Vec::new(),
            lacking: Lacking::default(),
        };
        Some(Self {
            query,
            text,
            name,
            words,
            needed: None,
            notes_passed: false,
            is_sliced: false,
            guesses: Vec::new(),
            index,
            assignments: Vec::new(),
            embedded: Vec::new(),
            attributes: Vec::new(),
            starts: Vec::new(),
            depth: 0,
            marks: FxHashMap::default(),
            slots: FxHashMap::default(),
        })
    }

    /// `None` if one of the `guesses` that the tree lacks turns out to matter.
    fn run(mut self, source: &Source, tree: &Tree, parsed: &str) -> Option<Index> {
        self.walk(tree, parsed, Context { scope: TOP, ..Context::default() });
        self.guesses.is_empty().then_some(())?;
        while let Some(embedded) = self.embedded.pop() {
            self.walk_embedded(source, embedded);
        }
        Some(self.finish(source))
    }

    fn walk(&mut self, tree: &Tree, parsed: &str, outermost: Context<'a>) {
        let mut contexts = vec![outermost];
        walk(tree, |node, ancestors| {
            if !node.is_named() || node.is_error() {
                return false;
            }
            contexts.truncate(ancestors.len() + 1);
            let inner = self.visit(node, parsed, contexts[ancestors.len()]);
            contexts.extend(inner);
            let is_inside = |guess: &mut Range<usize>| node.start_byte() < guess.start && guess.end < node.end_byte();
            while inner.is_none() && self.guesses.pop_if(is_inside).is_some() {}
            inner.is_some()
        });
        self.marks.clear();
        self.slots.clear();
    }

    /// What doesn't parse is left to [`Self::add_tokens`].
    fn walk_embedded(&mut self, source: &Source, Embedded { range, context, expr, depth }: Embedded<'a>) {
        let code = &self.text[range.clone()];
        let is_finished = expr.is_some() || code.trim_end().ends_with([';', '}']);
        let piece = Source::new(Text::new(format!("{code}{}", if is_finished { "" } else { ";" })), source.language());
        let Some(tree) = piece.tree().filter(|tree| !tree.root_node().has_error()) else { return };
        (self.starts, self.depth) = (vec![(0, range.start)], depth);
        let whole = tree.root_node().named_descendant_for_byte_range(0, code.len());
        self.slots.extend(whole.map(|node| node.id()).zip(expr));
        self.walk(tree, piece.text().as_str(), context);
    }

    /// Gives the context of the node's children, or `None` to leave them out.
    fn visit(&mut self, node: Node, parsed: &str, outer: Context<'a>) -> Option<Context<'a>> {
        let mark = self.marks.remove(&node.id()).unwrap_or_default();
        let context = Context {
            scope: mark.scope.unwrap_or(outer.scope),
            declares: mark.declares.or(outer.declares),
            from: mark.from.unwrap_or(outer.from),
            in_type: mark.in_type.unwrap_or(outer.in_type),
        };
        if mark.is_done || (mark.is_body && !self.needs_body(node, context.scope)) {
            return None;
        }
        if self.notes_passed && mark.subject != UNKNOWN && context.declares.is_none() {
            let passed = Passed { range: self.range(node), value: self.slot(node), to: mark.subject };
            self.index.passed.push(passed);
        }
        let Some(found) = self.query.at(node, parsed) else { return Some(context) };
        let mut inner = Context { declares: None, ..context };
        match found.role() {
            "name" | "shorthand" => {
                self.identifier(node, &found, context, mark);
                return None;
            }
            "skip" => {
                self.pass_over(node);
                self.fill(node, Expr::Nothing);
                return None;
            }
            "tokens" => return None,
            "import" => inner.from = self.import(node, &found, parsed, context),
            _ => {}
        }
        if !mark.is_body {
            inner.scope = self.open(node, &found, context.scope, mark);
        }
        let subject = self.declare(node, &found, context, inner.scope, mark);
        self.express(node, &found, context, inner.scope, subject, mark);
        Some(inner)
    }

    fn needs_body(&self, body: Node, function: ScopeId) -> bool {
        self.index.scopes[function].kind != ScopeKind::Function
            || self.needed.is_none_or(|needed| first_meeting(needed, &self.range(body)).is_some())
    }

    /// Leaves out a node whose names are nobody's, such as a label.
    fn pass_over(&mut self, node: Node) {
        self.mark(node).is_done = true;
        for range in self.words_in(self.range(node)) {
            self.record(range.clone(), NOTHING, Form::Key);
        }
    }

    fn embed(&mut self, range: Range<usize>, context: Context<'a>, expr: Option<ExprId>) {
        if self.depth < MAX_EMBEDDING {
            let context = Context { declares: None, ..context };
            self.embedded.push(Embedded { range, context, expr, depth: self.depth + 1 });
        }
    }

    fn finish(mut self, source: &Source) -> Index {
        for (name, value) in std::mem::take(&mut self.assignments) {
            let bound = self.index.bound(name);
            if let Some(&id) = bound.iter().find(|&&id| !self.index.is_annotated(&self.index.bindings[id])) {
                self.index.bindings[id].values.push(value);
            }
        }
        for id in 0..self.index.scopes.len() {
            if let Some(owner) = self.index.scopes[id].owner {
                self.index.scopes[id].name = self.index.last_name(owner).unwrap_or_default().to_owned();
            }
        }
        self.index.uses.sort_by_key(|each| each.range.start);
        self.index.uses.dedup_by_key(|each| each.range.start);
        self.add_tokens(source);
        self.index
    }

    fn range(&self, node: Node) -> Range<usize> {
        let shift = |offset: usize| {
            let before = &self.starts[..self.starts.partition_point(|start| start.0 <= offset)];
            before.last().map_or(0, |(in_tree, in_text)| in_text - in_tree)
        };
        let Range { start, end } = node.byte_range();
        start + shift(start)..(end + shift(end.saturating_sub(1).max(start))).min(self.text.len())
    }

    fn spelling(&self, node: Node) -> &'a str {
        self.text.get(self.range(node)).unwrap_or_default()
    }

    /// The range of a name, without the `#` or `r#` that it may have.
    fn name_range(&self, node: Node) -> Range<usize> {
        let range = self.range(node);
        self.spelling(node).find('#').map_or(range.start, |mark| range.start + mark + 1)..range.end
    }

    /// `#size` is not `size`, but `r#type` is `type`.
    fn name_of(&self, node: Node) -> &'a str {
        self.spelling(node).trim_start_matches("r#")
    }

    fn words_in(&self, range: Range<usize>) -> &'a [Range<usize>] {
        let from = &self.words[self.words.partition_point(|word| word.start < range.start)..];
        &from[..from.partition_point(|word| word.end <= range.end)]
    }

    fn mark(&mut self, node: Node) -> &mut Mark<'a> {
        self.marks.entry(node.id()).or_default()
    }

    fn add(&mut self, expr: Expr) -> ExprId {
        self.index.exprs.push(expr);
        self.index.exprs.len() - 1
    }

    /// The expression of a node, which is unknown until the walk gets there.
    fn slot(&mut self, node: Node) -> ExprId {
        *self.slots.entry(node.id()).or_insert_with(|| {
            self.index.exprs.push(Expr::Unknown);
            self.index.exprs.len() - 1
        })
    }

    fn fill(&mut self, node: Node, expr: Expr) -> ExprId {
        let slot = self.slot(node);
        self.index.exprs[slot] = expr;
        slot
    }

    fn bind(&mut self, name: &str, binding: Binding) -> ExprId {
        let id = self.index.bindings.len();
        self.index.scopes[binding.scope].names.entry(name.to_owned()).or_default().push(id);
        self.index.bindings.push(binding);
        self.add(Expr::Binding(id))
    }

    fn record(&mut self, range: Range<usize>, expr: ExprId, form: Form) -> Option<&mut Use> {
        (self.text.get(range.clone()) == Some(self.name)).then_some(())?;
        self.index.uses.push(Use { range, expr, form, shorthand: None });
        self.index.uses.last_mut()
    }
}
