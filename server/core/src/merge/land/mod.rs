//! Takes each change to the live text by the first way that fits: whole lines, and then tokens.

mod context;
mod insert;
mod lines;
mod lists;
mod margins;
mod place;
mod rivals;
mod shifts;
mod tokens;

pub use self::context::Context;
use super::changes::Change;
use super::outcome::{Landing, Reason};
use super::sides::Sides;

impl Context<'_> {
    /// No landing means that the change is already there. Changes of indentation are for [`Self::shifts`].
    pub fn land(&self, change: &Change) -> Result<Vec<Landing>, Reason> {
        let Sides { base, ours, .. } = self.sides;
        if change.old.is_empty() && change.new.is_empty() {
            return Ok(self.change_blank_lines(change).into_iter().collect());
        }
        let mut hunks = change.hunks().peekable();
        if change.only_indents(base, ours) || hunks.peek().is_some() && hunks.all(|hunk| self.already.has(&hunk)) {
            return Ok(Vec::new());
        }
        if change.old.is_empty() {
            return match self.insert_lines(change) {
                Ok(Some(landing)) => Ok(vec![landing]),
                Ok(None) => self.splice(change),
                // Inside a statement's own lines, such as its parameters, both sides may have added items.
                Err(Reason::Rival) if ours.whole_nodes(&change.new).is_none() => {
                    self.splice(change).map_err(|_| Reason::Rival)
                }
                Err(Reason::Changed) => Err(self.sides.what_became_of(change.old.clone())),
                Err(reason) => Err(reason),
            };
        }
        for hunk in change.hunks() {
            self.check_removal(hunk.old.clone())?;
            if !self.shared_nodes(&ours.nodes_in(hunk.new), &hunk.old)?.is_empty() {
                return self.complete(change).map(|landing| vec![landing]).ok_or(Reason::Rival);
            }
        }
        if let Some(landing) = self.replace_lines(change) {
            return Ok(vec![landing]);
        }
        if change.new.is_empty() && self.sides.base_to_live.new_run(change.old.clone()).is_none() {
            let parts = self.delete_lines(change)?;
            let land =
                |part: &Change| self.replace_lines(part).map_or_else(|| self.splice(part), |landing| Ok(vec![landing]));
            return Ok(parts.iter().map(land).collect::<Result<Vec<_>, _>>()?.concat());
        }
        self.splice(change)
    }
}
