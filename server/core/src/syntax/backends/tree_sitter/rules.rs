//! A language's queries and patterns, each compiled when it is first needed.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::Input;
use regex_automata::meta::{Config, Regex};
use regex_automata::util::syntax;
use stet_grammars::{LANGUAGES, Language};

use super::query::Query;
use crate::syntax::ranges::between;

pub struct Rules {
    pub language: &'static Language,
    symbols: OnceLock<Query>,
    tokens: OnceLock<Query>,
    broken: OnceLock<Query>,
    scopes: OnceLock<Query>,
    embedded: OnceLock<Query>,
    inert: OnceLock<Option<Regex>>,
    dialects: OnceLock<Vec<Regex>>,
    brackets: OnceLock<Option<Regex>>,
    local_symbols: OnceLock<Option<Regex>>,
    outer_assignments: OnceLock<Option<Regex>>,
    masks: OnceLock<Vec<Regex>>,
}

impl Rules {
    pub fn of(language: &'static Language) -> &'static Self {
        static ALL: OnceLock<Vec<Rules>> = OnceLock::new();
        let unread = |language| Self {
            language,
            symbols: OnceLock::new(),
            tokens: OnceLock::new(),
            broken: OnceLock::new(),
            scopes: OnceLock::new(),
            embedded: OnceLock::new(),
            inert: OnceLock::new(),
            dialects: OnceLock::new(),
            brackets: OnceLock::new(),
            local_symbols: OnceLock::new(),
            outer_assignments: OnceLock::new(),
            masks: OnceLock::new(),
        };
        let all = ALL.get_or_init(|| LANGUAGES.iter().map(unread).collect());
        all.iter().find(|rules| rules.language.name == language.name).expect("every language is a row of the table")
    }

    pub fn symbols(&self) -> &Query {
        self.symbols.get_or_init(|| Query::new(self.language, self.language.symbols))
    }

    pub fn tokens(&self) -> &Query {
        self.tokens.get_or_init(|| Query::new(self.language, self.language.tokens))
    }

    pub fn broken(&self) -> &Query {
        self.broken.get_or_init(|| Query::new(self.language, self.language.broken))
    }

    pub fn embedded(&self) -> &Query {
        self.embedded.get_or_init(|| Query::new(self.language, self.language.embedded))
    }

    pub fn scopes(&self) -> &Query {
        self.scopes.get_or_init(|| Query::new(self.language, self.language.scopes))
    }

    /// The stretches of `text` between its comments and literals, if the language has a pattern for those.
    pub fn code(&self, text: &str) -> Option<Vec<Range<usize>>> {
        let inert = self.inert.get_or_init(|| self.language.inert.map(regex)).as_ref()?;
        Some(outside(inert, text))
    }

    /// The `fault` in the code of `text`, unless a dialect whose comments and literals differ finds none.
    pub fn in_every_dialect<T>(&self, text: &str, fault: impl Fn(&[Range<usize>]) -> Option<T>) -> Option<T> {
        let found = fault(&self.code(text)?)?;
        let dialects = self.dialects.get_or_init(|| self.language.dialects.iter().copied().map(regex).collect());
        dialects.iter().all(|inert| fault(&outside(inert, text)).is_some()).then_some(found)
    }

    /// Adds to `found` the brackets, or the words that stand for brackets, within one stretch of code.
    pub fn find_brackets(&self, text: &str, code: Range<usize>, found: &mut Vec<Range<usize>>) {
        let bytes = &text.as_bytes()[..code.end];
        let Some(words) = self.brackets.get_or_init(|| self.language.brackets.map(regex)) else {
            return found.extend(
                code.filter(|&at| matches!(bytes[at], b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"'))
                    .map(|at| at..at + 1),
            );
        };
        let (mut at, mut groups) = (code.start, words.create_captures());
        loop {
            words.search_captures(&Input::new(bytes).range(at..), &mut groups);
            if !groups.is_match() {
                break;
            }
            found.extend(groups.iter().skip(1).flatten().map(|word| word.range()));
            // What follows one word may also be what precedes the next.
            at = found.last().map_or(code.end, |word| word.end);
        }
    }

    pub fn local_symbols(&self) -> Option<&Regex> {
        self.local_symbols.get_or_init(|| self.language.local_symbols.map(regex)).as_ref()
    }

    pub fn outer_assignments(&self) -> Option<&Regex> {
        self.outer_assignments.get_or_init(|| self.language.outer_assignments.map(regex)).as_ref()
    }

    pub fn masks(&self) -> &[Regex] {
        let patterns = self.language.masks.lines().filter(|line| !line.is_empty() && !line.starts_with("; "));
        // There are many, and a search for each one's literals takes longer to build than it saves.
        self.masks.get_or_init(|| patterns.map(|it| regex_with(it, Regex::config().auto_prefilter(false))).collect())
    }
}

fn outside(inert: &Regex, text: &str) -> Vec<Range<usize>> {
    between(0..text.len(), inert.find_iter(text.as_bytes()).map(|each| each.range())).collect()
}

fn regex(pattern: &str) -> Regex {
    regex_with(pattern, Regex::config())
}

/// Most are used once in a process, so they do without the engines that are slow to build.
fn regex_with(pattern: &str, config: Config) -> Regex {
    let syntax = syntax::Config::new().unicode(false).utf8(false).multi_line(true);
    let engines = config.utf8_empty(false).dfa(false).onepass(false);
    Regex::builder().syntax(syntax).configure(engines).build(pattern).expect("the tests compile every pattern")
}
