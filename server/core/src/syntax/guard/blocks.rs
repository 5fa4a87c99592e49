//! Verdicts from counting the starts and ends of blocks that are no brackets: tags, and SQL's words.

use super::{Check, Verdict, newly, steers_template};
use crate::syntax::backends::{markup, sql};
use crate::syntax::{Source, SyntaxError};

/// How templates start a branch or a loop.
const BRANCH_MARKS: &[&str] =
    &["{%", "<%", "<?php", "{{#", "{{/", "{{-", "{{if", "{{ if", "{{else", "{{ else", "{{end", "{{ end"];

impl Check<'_> {
    pub(super) fn by_tags(&self) -> Verdict {
        let language = self.rules.language;
        let unmatched = language.markup.map(|_| markup::unmatched(self.after.text().as_str(), language));
        let Some(unmatched) = unmatched.filter(|unmatched| !unmatched.is_empty()) else { return Verdict::Sound };
        let known = markup::unmatched(self.before.text().as_str(), language);
        let is_changed = |tag: &str| {
            let (old, name) = (self.before.text(), tag.trim_matches(['<', '>', '{', '}', '#']));
            let mut changes = self.edit.replacements().iter();
            changes.any(|each| each.text.contains(name) || old[each.range.clone()].contains(name))
        };
        let worse =
            unmatched.into_iter().filter(|(tag, excess)| known.get(tag).is_none_or(|was| was.abs() < excess.abs()));
        let Some((tag, excess)) = worse.min_by_key(|(tag, _)| (known.contains_key(tag), !is_changed(tag))) else {
            return Verdict::Sound;
        };
        let error = SyntaxError::new(self.first_change(), markup::message(&tag, excess));
        // A file that already left this tag to another, as a page's header does to its footer, may leave one more.
        if known.contains_key(&tag) { Verdict::Doubtful(error) } else { self.unless_templated(error) }
    }

    pub(super) fn by_sql_blocks(&self) -> Verdict {
        let unmatched = |source: &Source| {
            self.rules.in_every_dialect(source.text().as_str(), |code| sql::unmatched_block(source.text(), code))
        };
        newly(unmatched, self.before, self.after).map_or(Verdict::Sound, |error| self.unless_templated(error))
    }

    pub(super) fn unless_templated(&self, error: SyntaxError) -> Verdict {
        let steers = || steers_template(self.before.text(), self.edit, self.after.text(), BRANCH_MARKS);
        if self.rules.language.templated && steers() { Verdict::Doubtful(error) } else { Verdict::Broken(error) }
    }
}
