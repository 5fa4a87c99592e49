//! The part of tree-sitter's query syntax that `queries/` uses, read into patterns.

use std::iter::Peekable;

type Word = &'static str;

#[derive(Debug, Default)]
pub struct Pattern {
    pub shape: Shape,
    pub field: Option<Word>,
    pub captures: Vec<Word>,
    /// `?` or `*`
    pub optional: bool,
    /// `*`
    pub repeated: bool,
    /// A `.` before it: no named node may be passed over to reach it.
    pub anchored: bool,
}

#[derive(Debug, Default)]
pub enum Shape {
    /// `_`
    #[default]
    Any,
    /// `"text"`
    Token(Word),
    /// `(kind children…)`, where the kind `_` is any named node. `closed` is a `.` after the last child.
    Node { kind: Word, children: Vec<Pattern>, closed: bool },
    /// `[…]`
    Either(Vec<Pattern>),
}

/// A top-level pattern with its predicates.
#[derive(Debug, Default)]
pub struct Rule {
    pub pattern: Pattern,
    /// `(#any-of? @capture "text"…)`
    pub texts: Vec<(Word, Vec<Word>)>,
    /// `(#starts-with? @capture "text")`
    pub prefix: Option<(Word, Word)>,
    /// `(#not-eq? @capture @other)`
    pub different: Option<(Word, Word)>,
    /// `(#set! key value)`
    pub settings: Vec<(Word, Word)>,
}

impl Pattern {
    /// The kinds of node that this can match.
    pub fn kinds(&self) -> Vec<Word> {
        match &self.shape {
            Shape::Any => Vec::new(),
            Shape::Token(kind) | Shape::Node { kind, .. } => vec![kind],
            Shape::Either(choices) => choices.iter().flat_map(Self::kinds).collect(),
        }
    }
}

/// Queries are part of the binary, and a test has tree-sitter check each, so this reader reports no errors.
pub fn rules(source: Word) -> Vec<Rule> {
    let mut reader = Reader { words: words(source).peekable(), rule: Rule::default() };
    let mut rules = Vec::new();
    while let Some(pattern) = reader.pattern() {
        rules.push(Rule { pattern, ..std::mem::take(&mut reader.rule) });
    }
    rules
}

fn words(mut rest: Word) -> impl Iterator<Item = Word> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with(';') {
            rest = rest.split_once('\n')?.1.trim_start();
        }
        let length = match rest.chars().next()? {
            '"' => rest[1..].find('"')? + 2,
            '(' | ')' | '[' | ']' => 1,
            _ => rest.find(|c: char| c.is_whitespace() || "()[]".contains(c)).unwrap_or(rest.len()),
        };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}

struct Reader<Words: Iterator> {
    words: Peekable<Words>,
    rule: Rule,
}

impl<Words: Iterator<Item = Word>> Reader<Words> {
    /// The patterns up to a closing bracket, and whether a `.` ends them.
    fn sequence(&mut self) -> (Vec<Pattern>, bool) {
        let mut patterns = Vec::new();
        loop {
            let anchored = self.words.next_if_eq(&".").is_some();
            if self.words.next_if(|word| matches!(*word, ")" | "]")).is_some() || self.words.peek().is_none() {
                return (patterns, anchored);
            }
            patterns.extend(self.pattern().map(|pattern| Pattern { anchored, ..pattern }));
        }
    }

    /// `None` for a predicate, which goes to the rule.
    fn pattern(&mut self) -> Option<Pattern> {
        let field = self.words.next_if(|word| word.ends_with(':')).map(|word| word.trim_end_matches(':'));
        let shape = match self.words.next()? {
            "_" => Shape::Any,
            "[" => Shape::Either(self.sequence().0),
            "(" => match self.words.next_if(|word| !matches!(*word, "(" | "[")) {
                None => Shape::Either(self.sequence().0),
                Some("#set!") => {
                    let arguments = self.arguments();
                    self.rule.settings.push((arguments.first()?, arguments.last()?));
                    return None;
                }
                Some("#not-eq?") => {
                    let arguments = self.arguments();
                    self.rule.different = Some((&arguments.first()?[1..], &arguments.last()?[1..]));
                    return None;
                }
                Some("#starts-with?") => {
                    let arguments = self.arguments();
                    self.rule.prefix = Some((&arguments.first()?[1..], arguments.last()?));
                    return None;
                }
                Some("#any-of?") => {
                    let arguments = self.arguments();
                    let (capture, texts) = arguments.split_first()?;
                    self.rule.texts.push((capture.trim_start_matches('@'), texts.to_vec()));
                    return None;
                }
                Some(kind) => {
                    let (children, closed) = self.sequence();
                    Shape::Node { kind, children, closed }
                }
            },
            token => Shape::Token(token.trim_matches('"')),
        };
        let repeated = self.words.next_if_eq(&"*").is_some();
        let optional = repeated || self.words.next_if_eq(&"?").is_some();
        let captures = std::iter::from_fn(|| self.words.next_if(|word| word.starts_with('@')).map(|word| &word[1..]));
        Some(Pattern { shape, field, captures: captures.collect(), optional, repeated, anchored: false })
    }

    fn arguments(&mut self) -> Vec<Word> {
        self.words.by_ref().take_while(|word| *word != ")").map(|word| word.trim_matches('"')).collect()
    }
}
