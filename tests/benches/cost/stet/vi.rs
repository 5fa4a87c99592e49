//! The same change as a vi script, from the last line up so that the read's numbers hold.
//!
//! It keeps to what a model can write from numbered lines: no key counts columns or words.

use std::ops::Range;

use stet_core::Hunk;
use stet_core::text::indentation;
use stet_core::words::is_word;

use crate::diff::{Diff, join_cheapest};
use crate::words::{Grain, cheapest, tokens, widened};

pub fn script(diff: &Diff) -> String {
    let everywhere = |old: &str, new: &str| Some(format!(":%{}/g\n", substitute(old, new)?));
    diff.replacing_all(everywhere, one_by_one).concat()
}

fn one_by_one(diff: &Diff) -> Vec<String> {
    let mut script: Vec<String> = join_cheapest(&diff.pieces(), |hunk| actions(diff, hunk), |_, text| tokens(text));
    script.reverse();
    let (mut last_keys, mut last_substitution) = (String::new(), String::new());
    for action in &mut script {
        let (is_ex, unnumbered) = (action.starts_with(':'), action.trim_start_matches(':'));
        let (number, rest) = unnumbered.split_at(unnumbered.find(|c: char| !c.is_ascii_digit()).unwrap());
        let (last, again) = if is_ex { (&mut last_substitution, '&') } else { (&mut last_keys, '.') };
        let is_repeatable = rest.lines().count() == 1 && (rest.starts_with("Go") || rest.starts_with("s/"));
        if is_repeatable && std::mem::replace(last, rest.to_owned()) == rest {
            *action = format!("{number}G{again}\n");
        } else if !is_repeatable {
            (last_keys, last_substitution) = Default::default();
        }
    }
    script
}

fn actions(diff: &Diff, hunk: &Hunk) -> String {
    let (first, count, new) = (hunk.before.start, hunk.before.len(), diff.new_lines(hunk));
    let times = if count == 1 { String::new() } else { count.to_string() };
    let delete = if count == 0 { String::new() } else { format!("{first}G{times}dd\n") };
    let mut options = vec![with_copies(diff, hunk) + &delete];
    if count > 0 && !new.is_empty() {
        options.extend(typed(&new.join("\n")).map(|text| format!("{first}G{times}cc{text}\n")));
        options.extend(block(&format!(":{first},{}c", hunk.before.end - 1), &new));
    }
    if (count, new.len()) == (1, 1) {
        options.extend(within_line(first, diff.before.line(first), new[0]));
    }
    cheapest(options).unwrap()
}

/// Puts the new lines below the old ones, the last first. Only lines that are not yet changed can be copied.
fn with_copies(diff: &Diff, hunk: &Hunk) -> String {
    let (before, after, below) = (&diff.before, &diff.after, hunk.before.end - 1);
    let insert = |lines: Range<usize>| {
        let lines: Vec<&str> = lines.map(|number| after.line(number)).collect();
        let keys = if below == 0 { "ggO".to_owned() } else { format!("{below}Go") };
        let opened = typed(&lines.join("\n")).filter(|_| !before.is_empty()).map(|text| format!("{keys}{text}\n"));
        cheapest(opened.into_iter().chain(block(&format!(":{below}a"), &lines))).filter(|_| !lines.is_empty())
    };
    let (mut actions, mut untyped, mut at) = (Vec::new(), hunk.after.start, hunk.after.start);
    while at < hunk.after.end {
        let run = |old: usize| {
            let same =
                (old..=below).zip(at..hunk.after.end).take_while(|&(old, new)| before.line(old) == after.line(new));
            (same.count(), old)
        };
        let (count, old) = (1..=below).map(run).max().unwrap_or_default();
        let copy = format!(":{old},{}t{below}\n", (old + count).saturating_sub(1));
        let lines = &after[after.line_start(at)..after.line_start(at + count)];
        // Twice, because the typing that a copy interrupts has to be started again.
        if 2 * tokens(&copy) < tokens(lines) {
            actions.extend(insert(untyped..at).into_iter().chain([copy]));
            untyped = at + count;
        }
        at = (at + 1).max(untyped);
    }
    actions.extend(insert(untyped..at));
    actions.into_iter().rev().collect()
}

/// The ways to turn one line into another without typing all of it.
fn within_line(number: usize, line: &str, target: &str) -> Vec<String> {
    let (range, new) = Grain::Words.difference(line, target);
    let (starts, ends) = Grain::Words.stops(line, &range, 8);
    let arounds = starts.iter().flat_map(|&start| ends.iter().map(move |&end| start..end));
    let firsts = arounds.filter(|around| line.find(&line[around.clone()]) == Some(around.start));
    let substitutions = firsts.filter_map(|around| {
        let (old, new) = widened(line, &range, new, around);
        Some(format!(":{number}{}\n", substitute(&old, &new)?))
    });

    let (margin, gone) = (indentation(line).len(), &line[range.clone()]);
    // `G` leaves the cursor on the first character that is not blank, and `f` goes to the next of its kind.
    let reach = |at: usize| {
        let wanted = line[at..].chars().next().filter(char::is_ascii_graphic)?;
        let is_next = || line.get(margin + 1..).and_then(|rest| rest.find(wanted)) == Some(at - margin - 1);
        if at == margin { Some(String::new()) } else { (at > margin && is_next()).then(|| format!("f{wanted}")) }
    };
    let change = |keys: &str, text: &str| format!("{keys}{}{text}", if text.starts_with(' ') { " " } else { "" });
    let rest = &target[range.start..];
    let previous = line.floor_char_boundary(range.start.saturating_sub(1));
    let keys = [
        (range.start == line.len()).then(|| format!("A{new}")),
        (gone.is_empty() && range.start + 1 == line.len()).then(|| format!("$i{new}")),
        reach(range.start).filter(|_| gone.is_empty()).map(|to| format!("{to}i{new}")),
        reach(previous).filter(|_| gone.is_empty() && range.start > 0).map(|to| format!("{to}a{new}")),
        reach(range.start).filter(|_| !gone.is_empty() && gone.chars().all(is_word)).map(|to| to + &change("cw", new)),
        reach(range.start).map(|to| if rest.is_empty() { to + "D" } else { to + &change("C", rest) }),
        (indentation(target).len() == margin)
            .then(|| reach(margin).map(|_| change("C", target.trim_start())))
            .flatten(),
    ];
    let is_plain = |keys: &String| typed(keys).is_some() && !keys.ends_with("cw") && !target.trim().is_empty();
    keys.into_iter().flatten().filter(is_plain).map(|keys| format!("{number}G{keys}\n")).chain(substitutions).collect()
}

fn typed(text: &str) -> Option<String> {
    let has_keys = ["<esc>", "<cr>", "<lt>"].iter().any(|key| text.to_lowercase().contains(key));
    (!has_keys).then(|| if text.is_empty() { "<Esc>".to_owned() } else { text.replace('\n', "<CR>") })
}

fn block(command: &str, lines: &[&str]) -> Option<String> {
    (!lines.contains(&".")).then(|| format!("{command}\n{}\n.\n", lines.join("\n")))
}

fn substitute(old: &str, new: &str) -> Option<String> {
    let escaped = |text: &str, special: &str| -> String {
        text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    let parts: Vec<String> = new.splitn(2, old).map(|part| escaped(part, r"\/&~")).collect();
    let pattern = escaped(old, r"\/.*[^$");
    let is_plain = |text: &str| !text.contains('\n') && typed(text).is_some() && !text.contains('|');
    let fits = !old.is_empty() && is_plain(old) && is_plain(new) && !new.ends_with(' ');
    fits.then(|| format!("s/{pattern}/{}", parts.join("&")))
}
