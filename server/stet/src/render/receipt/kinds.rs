//! Which sites of a bulk change to show: one of each kind, the rarest first.

use std::collections::HashMap;
use std::hash::Hash;

use stet_core::syntax::TokenKind;
use stet_core::words::is_word;
use stet_core::{Lines, Replacement, Text};
use stet_workspace::edit::{Effect, Role};
use stet_workspace::{Change, View};

/// So few sites are all shown.
const FEW_SITES: usize = 3;
const MOST_VARIANTS: usize = 6;
const NEAR_CHARACTERS: usize = 200;
const MOST_BYTES: usize = 4_000;
/// Of a longer site, only the start is shown.
const SITE_LINES: usize = 6;
/// Sorting sites by token may parse their file.
const MOST_PARSED_BYTES: usize = 1 << 20;
const DECLARING: [&str; 9] = ["def", "fn", "func", "function", "class", "struct", "let", "const", "var"];
const IMPORTING: [&str; 3] = ["import", "from", "use"];

/// Sites are alike if all of this is.
///
/// ```text
/// x = load(a)    return load(b)      one kind
/// preload(a)     db.load(a)    def load(a)    # load it      four more
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind<'a> {
    script_line: usize,
    extension: &'a str,
    /// The rest of the words that it is within.
    affixes: (&'a str, &'a str),
    /// Set if it is in a string or a comment.
    quoted: Option<TokenKind>,
    receiver: Option<&'a str>,
    keyword: Option<&'a str>,
    next: Option<char>,
    spans_lines: bool,
}

/// An effect, with its change's index and new text.
#[derive(Clone, Copy)]
struct Site<'a> {
    index: usize,
    text: &'a Text,
    effect: &'a Effect,
}

/// For each change the effects to show, in order, and then how many kinds there was no room for.
pub fn choose(changes: &[Change]) -> (Vec<Vec<&Effect>>, usize) {
    let sites = changes.iter().enumerate().flat_map(|(index, change)| {
        let matched = change.effects.iter().filter(|effect| effect.role == Role::Matched);
        matched.filter_map(move |effect| Some((change.before.as_ref()?, change.after.as_ref()?, index, effect)))
    });
    let mut firsts: Vec<(bool, usize, Site)> = Vec::new();
    if sites.clone().count() <= FEW_SITES {
        firsts.extend(sites.map(|(_, after, index, effect)| (true, 1, Site { index, text: after.text(), effect })));
    } else {
        let keyed = sites.map(|(before, after, index, effect)| {
            (kind(before, after, effect), Site { index, text: after.text(), effect })
        });
        for (kind, alike) in grouped(keyed) {
            let is_plain = kind.affixes == ("", "") && kind.quoted.is_none();
            firsts.extend(variants(&alike).into_iter().map(|(count, site)| (is_plain, count, site)));
        }
    }
    firsts.sort_by_key(|&(is_plain, count, _)| (is_plain, count));
    let (mut chosen, mut bytes, mut hidden) = (vec![Vec::new(); changes.len()], 0, 0);
    for (.., Site { index, text, effect }) in firsts {
        bytes += 8 + shown_lines(effect).map_or(0, |lines| text.span(lines).len().min(400));
        if bytes <= MOST_BYTES { chosen[index].push(effect) } else { hidden += 1 }
    }
    chosen.iter_mut().for_each(|effects| effects.sort_by_key(|effect| effect.range.start));
    (chosen, hidden)
}

/// The sites of each key, in the order of their first ones.
fn grouped<'a, K: Hash + Eq + Clone>(keyed: impl Iterator<Item = (K, Site<'a>)>) -> Vec<(K, Vec<Site<'a>>)> {
    let (mut groups, mut slots) = (Vec::new(), HashMap::new());
    for (key, site) in keyed {
        let slot = *slots.entry(key.clone()).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[slot].1.push(site);
    }
    groups
}

/// The sites to show of one kind, each with how many it stands for. Where its lines keep to a few forms, one that breaks
/// the form is odd; where they are all different, none is.
///
/// ```text
/// timeout = 60     twenty times
/// port = 60        differs in the word before the match
/// timeout = 60 * n     differs in its punctuation
/// ```
fn variants<'a>(alike: &[Site<'a>]) -> Vec<(usize, Site<'a>)> {
    let word_before = |site: &Site| {
        let left = site.text.before_on_line(site.effect.range.start);
        let letters = left.chars().rev().take(NEAR_CHARACTERS).skip_while(|each| !each.is_alphabetic());
        letters.take_while(|each| each.is_alphabetic()).collect()
    };
    let punctuation = |site: &Site| {
        let line = shown_lines(site.effect).map_or("", |lines| site.text.line(lines.first));
        line.chars().take(NEAR_CHARACTERS).filter(|&each| each.is_ascii_punctuation() && each != '_').collect()
    };
    let mut shown = vec![(alike.len(), alike[0])];
    for form in [&word_before as &dyn Fn(&Site) -> String, &punctuation] {
        let groups = grouped(alike.iter().map(|site| (form(site), *site)));
        if groups.len() <= (alike.len() / 3).clamp(2, MOST_VARIANTS) {
            let is_new = |first: &Site| !shown.iter().any(|(_, site)| std::ptr::eq(site.effect, first.effect));
            let new: Vec<_> =
                groups.iter().map(|(_, sites)| (sites.len(), sites[0])).filter(|(_, first)| is_new(first)).collect();
            shown.extend(new);
        }
    }
    shown
}

pub fn shown_lines(effect: &Effect) -> Option<Lines> {
    effect.hunk.added().map(|lines| Lines { last: lines.last.min(lines.first + SITE_LINES - 1), ..lines })
}

fn kind<'a>(before: &View, after: &'a View, effect: &Effect) -> Kind<'a> {
    let text = after.text();
    let mut range = effect.range.clone();
    // A vi script gives whole lines, of which only some words changed.
    if let (Some(old), true) = (effect.hunk.removed(), text.is_line_start(range.start) && text.is_line_start(range.end))
    {
        let trimmed = Replacement::new(range.clone(), &before.text()[before.text().span(old)]).trimmed(text.as_str());
        range.start += text[range.start..trimmed.range.start].trim_end_matches(is_word).len();
        range.end -= text[trimmed.range.end..range.end].trim_start_matches(is_word).len();
    }
    let (left, own, right) = (&text.as_str()[..range.start], &text[range.clone()], &text.as_str()[range.end..]);
    let last_word = |text: &'a str| &text[text.trim_end_matches(is_word).len()..];
    let prefix = if own.starts_with(is_word) { last_word(left) } else { "" };
    let suffix =
        if own.ends_with(is_word) { &right[..right.len() - right.trim_start_matches(is_word).len()] } else { "" };
    let is_parsed = text.len() <= MOST_PARSED_BYTES && after.source().language().is_some_and(|it| it.is_code());
    let quoted = is_parsed.then(|| after.source().likely_quoted(range.start)).flatten();
    let left = &left[..left.len() - prefix.len()];
    let opening = text.before_on_line(range.start).split_whitespace().next().filter(|word| IMPORTING.contains(word));
    let previous =
        Some(last_word(left.trim_end_matches(' '))).filter(|word| DECLARING.contains(word) || IMPORTING.contains(word));
    let is_code = quoted.is_none();
    Kind {
        script_line: effect.line,
        extension: after.location.name.rsplit_once('.').map_or("", |(_, extension)| extension),
        affixes: (prefix, suffix),
        quoted,
        receiver: left.strip_suffix('.').or(left.strip_suffix("::")).filter(|_| is_code).map(last_word),
        keyword: opening.or(previous).filter(|_| is_code),
        next: right[suffix.len()..]
            .trim_start_matches(' ')
            .chars()
            .next()
            .filter(|next| is_code && "(=:.".contains(*next)),
        spans_lines: effect.hunk.after.len() != 1,
    }
}
