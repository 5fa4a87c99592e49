//! A language's queries and patterns, each compiled when it is first needed.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use stet_grammars::{LANGUAGES, Language};

use super::query::Query;

pub struct Rules {
    pub language: &'static Language,
    symbols: OnceLock<Query>,
    tokens: OnceLock<Query>,
    broken: OnceLock<Query>,
    inert: OnceLock<Option<Regex>>,
    misread: OnceLock<Vec<Regex>>,
}

impl Rules {
    pub fn of(language: &'static Language) -> &'static Self {
        static ALL: OnceLock<Vec<Rules>> = OnceLock::new();
        let unread = |language| Self {
            language,
            symbols: OnceLock::new(),
            tokens: OnceLock::new(),
            broken: OnceLock::new(),
            inert: OnceLock::new(),
            misread: OnceLock::new(),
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

    /// The stretches of `text` between its comments and literals, if the language has a pattern for those.
    pub fn code(&self, text: &str) -> Option<Vec<Range<usize>>> {
        let inert = self.inert.get_or_init(|| self.language.inert.map(regex)).as_ref()?;
        let mut done = 0;
        let found = inert.find_iter(text.as_bytes()).map(|each| each.range());
        let gaps = found.chain(std::iter::once(text.len()..text.len()));
        Some(gaps.map(|each| std::mem::replace(&mut done, each.end)..each.start).collect())
    }

    /// `text` without what the grammar is known to misread, all else in its place. `None` if it holds none of that.
    pub fn respelled(&self, text: &str) -> Option<String> {
        let patterns = self.misread.get_or_init(|| {
            self.language
                .misread
                .lines()
                .filter(|line| !line.is_empty() && !line.starts_with("; "))
                .map(regex)
                .collect()
        });
        let mut bytes = text.as_bytes().to_vec();
        for pattern in patterns {
            let mut blanks = Vec::new();
            for found in pattern.captures_iter(&bytes) {
                for (name, group) in pattern.capture_names().zip(found.iter()).skip(1) {
                    blanks.extend(group.map(|group| (group.range(), name)));
                }
            }
            blanks.into_iter().for_each(|(range, name)| overwrite(&mut bytes[range], name));
        }
        String::from_utf8(bytes).ok().filter(|respelled| respelled != text)
    }
}

/// A group with no name becomes blanks, one named `quoted` a string, `digit` a number, and any other a word.
fn overwrite(group: &mut [u8], name: Option<&str>) {
    match (name, group) {
        (None, group) => group.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' '),
        (Some("quoted"), [open, inside @ .., close]) => {
            (*open, *close) = (b'"', b'"');
            inside.fill(b'x');
        }
        (Some("digit"), group) => group.fill(b'0'),
        (_, group) => group.fill(b'x'),
    }
}

fn regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).multi_line(true).build().expect("the tests compile every pattern")
}
