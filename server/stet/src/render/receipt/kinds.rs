//! Which sites of a bulk change to show: one of each kind, the rarest first.

use std::collections::HashMap;

use stet_core::syntax::TokenKind;
use stet_core::words::is_word;
use stet_core::{Lines, Replacement};
use stet_workspace::edit::{Effect, Role};
use stet_workspace::{Change, View};

/// So few sites are all shown.
const FEW_SITES: usize = 3;
const MOST_BYTES: usize = 4_000;
/// Of a longer site, only the start is shown.
const SITE_LINES: usize = 6;
/// Sorting sites by token parses their file.
const MOST_PARSED_BYTES: usize = 1 << 20;
const DECLARING: [&str; 12] =
    ["def", "fn", "func", "function", "class", "struct", "let", "const", "var", "import", "from", "use"];

/// Sites are alike if all of this is.
///
/// ```text
/// x = load(a)    return load(b)      one kind
/// preload(a)     db.load(a)    def load(a)    # load it      four more
/// ```
#[derive(PartialEq, Eq, Hash)]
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

/// For each change the effects to show, in order, and then how many kinds there was no room for.
pub fn choose(changes: &[Change]) -> (Vec<Vec<&Effect>>, usize) {
    let sites = changes.iter().enumerate().flat_map(|(index, change)| {
        change.effects.iter().filter(|effect| effect.role == Role::Matched).map(move |effect| (index, effect))
    });
    let mut firsts: Vec<(bool, usize, usize, &Effect)> = Vec::new();
    let (are_few, mut kinds) = (sites.clone().count() <= FEW_SITES, HashMap::new());
    for (index, effect) in sites {
        let (Some(before), Some(after)) = (&changes[index].before, &changes[index].after) else { continue };
        let kind = (!are_few).then(|| kind(before, after, effect));
        let is_plain = kind.as_ref().is_none_or(|kind| kind.affixes == ("", "") && kind.quoted.is_none());
        let slot = kind.map_or(firsts.len(), |kind| *kinds.entry(kind).or_insert(firsts.len()));
        if slot == firsts.len() {
            firsts.push((is_plain, 0, index, effect));
        }
        firsts[slot].1 += 1;
    }
    firsts.sort_by_key(|&(is_plain, count, ..)| (is_plain, count));
    let (mut chosen, mut bytes, mut hidden) = (vec![Vec::new(); changes.len()], 0, 0);
    for (.., index, effect) in firsts {
        let text = changes[index].after.as_ref().map(View::text);
        bytes += 8 + text.zip(shown_lines(effect)).map_or(0, |(text, lines)| text.span(lines).len().min(400));
        if bytes <= MOST_BYTES { chosen[index].push(effect) } else { hidden += 1 }
    }
    chosen.iter_mut().for_each(|effects| effects.sort_by_key(|effect| effect.range.start));
    (chosen, hidden)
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
    let tokens = if is_parsed { after.source().tokens() } else { &[] };
    let quoted = tokens
        .get(tokens.partition_point(|token| token.range().end <= range.start))
        .filter(|token| token.range().start < range.start)
        .map(|token| token.kind)
        .filter(|kind| matches!(kind, TokenKind::String | TokenKind::Docstring | TokenKind::Comment));
    let left = &left[..left.len() - prefix.len()];
    let opening =
        text.before_on_line(range.start).split_whitespace().next().filter(|word| DECLARING[9..].contains(word));
    let previous = Some(last_word(left.trim_end_matches(' '))).filter(|word| DECLARING.contains(word));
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
