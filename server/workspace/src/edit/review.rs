//! What an edit waits for before it is committed: the person's review, and the end of a command that they are in.

use std::time::{Duration, Instant};

use stet_core::draft::Compiled;
use stet_core::{Edit, Replacement, Text, words};

use super::{Change, FileOp, Intent, Part};
use crate::editors::{Buffer, HunkKind, Proposal, ProposedHunk, Verdict};
use crate::error::{Error, Result};
use crate::live::View;
use crate::{Progress, Workspace};

/// A refusal would cost the agent a round trip, and most commands are over sooner.
const LONGEST_COMMAND: Duration = Duration::from_secs(15);
const POLL_PERIOD: Duration = Duration::from_millis(100);
const AMENDMENT_WIDTH: usize = 400;

impl Workspace {
    /// Narrows `intents` to what the person accepts. Gives whether they were waited for, so that the plan is out of date.
    pub(crate) fn review(&self, intents: &mut Vec<Intent>, changes: &[Change]) -> Result<bool> {
        let touched = || changes.iter().filter(|change| change.is_something());
        let views = || touched().flat_map(|change| change.before.iter().chain(&change.after));
        let paths: Vec<_> = views().map(|view| view.location.path.as_path()).collect();
        let buffers: Vec<&Buffer> = views().filter_map(|view| view.buffer.as_deref()).collect();
        let Some(session) = self.editors.reviewer(&paths, &buffers) else { return Ok(false) };
        self.ask(&session, intents, changes).map(|()| true)
    }

    /// Gives whether it waited, so that the plan is out of date.
    pub(crate) fn wait_while_busy(&self, changes: &[Change]) -> Result<bool> {
        let buffers = changes.iter().filter(|change| change.is_something()).filter_map(Change::buffer);
        let busy: Vec<_> = buffers.filter(|buffer| buffer.busy).map(|buffer| buffer.path.clone()).collect();
        let end = Instant::now() + LONGEST_COMMAND;
        while !busy.is_empty() && Instant::now() < end {
            std::thread::sleep(POLL_PERIOD);
            self.call.control.check()?;
            if !self.editors.buffers(&busy).map_err(Error::editor)?.iter().any(|buffer| buffer.busy) {
                break;
            }
        }
        Ok(!busy.is_empty())
    }

    fn ask(&self, session: &str, intents: &mut Vec<Intent>, changes: &[Change]) -> Result<()> {
        let (indices, files): (Vec<_>, Vec<_>) =
            changes.iter().enumerate().filter_map(|(index, change)| Some((index, proposal(change)?))).unzip();
        if files.is_empty() {
            return Ok(());
        }
        let heartbeat = || {
            self.call.control.report(Progress::WaitingForReview);
            !self.call.control.is_cancelled()
        };
        heartbeat();
        let verdicts = self.editors.review(session, &files, &heartbeat);
        self.call.control.report(Progress::Resumed);
        self.call.control.check()?;
        let verdicts = verdicts.map_err(Error::editor)?;

        let is_all_rejected = verdicts.iter().flatten().all(|verdict| matches!(verdict, Verdict::Rejected { .. }));
        let mut notes = Vec::new();
        for (file, verdicts) in files.iter().zip(&verdicts) {
            let text = Text::new(file.text.as_str());
            let is_news =
                |(_, verdict): &(_, &Verdict)| !is_all_rejected || **verdict != Verdict::Rejected { reason: None };
            let decided = file.hunks.iter().zip(verdicts).filter(is_news);
            notes.extend(decided.filter_map(|(hunk, verdict)| note(&file.name, &text, hunk, verdict)));
        }
        if is_all_rejected {
            notes.insert(0, "the person rejected the whole edit in review".to_owned());
            return Err(Error::refused(notes.join("\n")));
        }
        for ((&index, file), verdicts) in indices.iter().zip(&files).zip(&verdicts).rev() {
            if verdicts.iter().any(|verdict| *verdict != Verdict::Accepted)
                && !narrow(&mut intents[index], &changes[index], file, verdicts)?
            {
                intents.remove(index);
            }
        }
        // Under the first file, a cut receipt still has them.
        if let Some(first) = intents.first_mut() {
            first.notes = notes;
        }
        Ok(())
    }
}

fn proposal(change: &Change) -> Option<Proposal> {
    let first = change.before.as_ref().or(change.after.as_ref()).filter(|_| change.is_something())?;
    let nothing = Text::new("");
    let [before, after] = [&change.before, &change.after].map(|view| view.as_ref().map_or(&nothing, View::text));
    let kind = match (&change.before, &change.after) {
        (None, _) => HunkKind::Create,
        (_, None) => HunkKind::Delete,
        _ => HunkKind::Lines,
    };
    let bytes = |text: &Text, lines: &std::ops::Range<usize>| text.line_start(lines.start)..text.line_start(lines.end);
    let lines = change.hunks.iter().map(|hunk| ProposedHunk {
        replacement: Replacement::new(bytes(before, &hunk.before), &after[bytes(after, &hunk.after)]),
        kind: kind.clone(),
    });
    let moved = change.after.iter().filter(|_| change.is_move()).map(|to| ProposedHunk {
        replacement: Replacement::new(0..0, ""),
        kind: HunkKind::Move(to.location.name.clone()),
    });
    let hunks: Vec<_> = moved.chain(lines).collect();
    let (path, name) = (first.location.path.clone(), first.location.name.clone());
    (!hunks.is_empty()).then(|| Proposal { path, name, text: before.as_str().to_owned(), hunks })
}

/// Leaves in `intent` only what the person accepted. Gives whether anything is left.
fn narrow(intent: &mut Intent, change: &Change, file: &Proposal, verdicts: &[Verdict]) -> Result<bool> {
    let mut accepted = Vec::new();
    for (ProposedHunk { replacement, kind }, verdict) in file.hunks.iter().zip(verdicts) {
        match (kind, verdict) {
            (HunkKind::Create | HunkKind::Delete, Verdict::Rejected { .. }) => return Ok(false),
            (HunkKind::Move(_), Verdict::Rejected { .. }) => intent.op = FileOp::Edit,
            (HunkKind::Delete, _) => return Ok(true),
            (HunkKind::Move(_), _) | (_, Verdict::Rejected { .. }) => {}
            (_, Verdict::Amended(text)) => accepted.push(Replacement::new(replacement.range.clone(), text.as_str())),
            (_, Verdict::Accepted) => accepted.push(replacement.clone()),
        }
    }
    let edit = Edit::new(accepted).map_err(Error::system)?;
    if let FileOp::Create { document, .. } = &mut intent.op {
        let amendment = Edit::between(document.text().as_str(), &edit.apply(""));
        *document = document.edited(&file.path, &amendment).map_err(|why| Error::about(&file.name, why))?.into();
    } else if let Some(base) = change.before.clone() {
        if edit.is_empty() && matches!(intent.op, FileOp::Edit) {
            return Ok(false);
        }
        let compiled = Compiled::from_line(intent.line, edit, Vec::new());
        // The person chose this mix, so it is not the guard's to refuse.
        (intent.parts, intent.unguarded, intent.exactly) =
            (vec![Part { base, seen: Vec::new(), compiled }], true, None);
    }
    Ok(true)
}

fn note(
    name: &str,
    text: &Text,
    ProposedHunk { replacement, kind }: &ProposedHunk,
    verdict: &Verdict,
) -> Option<String> {
    let start = |lines: &str| words::glimpse(lines.trim().lines().next().unwrap_or(""), 60).into_owned();
    let place = format!("{name}:{}", text.line_of(replacement.range.start));
    let what = match kind {
        HunkKind::Create => format!("the new file {name}"),
        HunkKind::Delete => format!("deleting {name}"),
        HunkKind::Move(to) => format!("moving {name} to {to}"),
        HunkKind::Lines if replacement.text.is_empty() => {
            format!("deleting `{}` at {place}", start(&text[replacement.range.clone()]))
        }
        HunkKind::Lines => format!("`{}` at {place}", start(&replacement.text)),
    };
    match verdict {
        Verdict::Accepted => None,
        Verdict::Amended(lines) if *lines == replacement.text => None,
        Verdict::Amended(lines) => {
            Some(format!("the person amended {what} to:\n{}", words::glimpse(lines.trim_end(), AMENDMENT_WIDTH)))
        }
        Verdict::Rejected { reason: None } => Some(format!("the person rejected {what}")),
        Verdict::Rejected { reason: Some(reason) } => Some(format!("the person rejected {what}, and says: {reason}")),
    }
}
