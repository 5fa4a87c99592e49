//! The Lists step for whole lines: both sides inserted at one point.

use std::collections::HashSet;
use std::ops::Range;

use super::align::Span;
use super::change::slice;
use super::map::LineMap;
use super::moved::Moves;
use super::nesting::Nesting;
use super::{Landing, Step, Why, names, shape};

/// A zone with more of the snapshot's lines than this, or ten times as many live ones, is not searched for rivals.
const LARGEST_ZONE: usize = 200;

/// A line with the comments and attributes above it, all that it encloses, and its blank lines.
struct Item<'a> {
    text: &'a str,
    /// Its first line that is no comment or attribute.
    head: &'a str,
}

impl Item<'_> {
    /// The same for two items that differ in layout alone.
    fn key(&self) -> Vec<u8> {
        let mut key: Vec<u8> = self
            .text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .map(|byte| if byte == b'\'' { b'"' } else { byte })
            .collect();
        key.dedup_by(|next, kept| {
            let trails = *kept == b',' && b")]}".contains(next);
            *kept = if trails { *next } else { *kept };
            trails
        });
        key
    }

    /// Whether it says the same however often, and wherever among its like, it is said.
    fn is_entry(&self) -> bool {
        let text = self.text.trim_ascii();
        let is_one_word = !text.contains(|c: char| c.is_whitespace() || "([".contains(c));
        !names::defined(self.head).is_empty()
            || names::is_import(self.head)
            || text.ends_with(',')
            || text.starts_with("- ")
            || is_one_word
    }
}

/// Blank lines go with the item below them if `text` starts with one, and otherwise with the item above.
fn items(text: &str) -> Vec<Item<'_>> {
    let blanks_lead = text.starts_with('\n');
    let mut found: Vec<(usize, &str)> = Vec::new();
    let (mut at, mut end, mut outer) = (0, 0, usize::MAX);
    for line in text.split_inclusive('\n') {
        let start = if blanks_lead { end } else { at };
        at += line.len();
        if shape::is_blank(line) {
            continue;
        }
        let level = shape::level(line);
        match found.last_mut() {
            Some((_, head)) if level <= outer && shape::leads(head) => *head = line,
            Some(_) if level > outer => {}
            Some(_) => found.push((start, line)),
            None => found.push((0, line)),
        }
        (end, outer) = (at, outer.min(level));
    }
    let ends = found.iter().skip(1).map(|&(start, _)| start).chain([text.len()]);
    found.iter().zip(ends).map(|(&(start, head), end)| Item { text: &text[start..end], head }).collect()
}

/// Puts `ours` beside the `theirs` lines of the live text, less what those already say.
pub fn keep_both(live: &Nesting, theirs: Range<usize>, ours: &str) -> Result<Landing, Why> {
    let their_text = slice(live.text, &theirs);
    let landing = |lines: Range<usize>, text: String| Ok(Landing { lines, text, step: Some(Step::Lists) });
    let (Some(their_level), Some(our_level)) = (shape::first_level(their_text), shape::first_level(ours)) else {
        let is_repeat = shape::is_blank(ours) && shape::is_blank(their_text);
        return landing(theirs.end..theirs.end, if is_repeat { String::new() } else { ours.to_owned() });
    };
    let next = live.below(theirs.end);
    let next_level = next.map_or(0, |line| live.level(line));
    let last = shape::filled(their_text).next_back().unwrap_or_default();
    // Lines that open or close a block round their neighbours leave no telling which side of them ours belong on.
    let outermost = shape::filled(their_text).map(shape::level).min().unwrap_or(their_level);
    let theirs_split =
        shape::opens(last) && next.is_some() || outermost / 2 < next_level / 2 || shape::closes(their_text);
    let ours_split =
        shape::closes(ours) || our_level.is_multiple_of(2) && our_level < their_level.min(next_level / 2 * 2);
    if theirs_split || ours_split {
        return Err(Why::Rival);
    }
    // Theirs may be the first or the last items of ours, sent before.
    let inside = memchr::memmem::find(ours.as_bytes(), their_text.as_bytes());
    let at_end = inside.is_some_and(|at| at == 0 || at + their_text.len() == ours.len() && ours[..at].ends_with('\n'));
    if at_end && items(ours).iter().any(|item| item.key() == items(their_text)[0].key()) {
        return landing(theirs, ours.to_owned());
    }
    let text = without_repeats(their_text, ours, true)?;
    let leads_next = next == Some(theirs.end) && shape::ends_leading(their_text) && !shape::ends_leading(ours);
    // Deeper lines go on with the block above, so they come first.
    let at = if leads_next || our_level > their_level {
        theirs.start
    } else {
        let leaves = theirs.clone().find(|&line| !live.is_blank(line) && live.level(line) < our_level);
        leaves.and_then(|line| live.above(line)).map_or(theirs.end, |line| line + 1)
    };
    landing(at..at, text)
}

/// Whether the changed lines of `zone` bring a line or a name that an insert beside them brings too.
pub fn has_rival(map: &LineMap, zone: &Span, inserted: &str) -> bool {
    if zone.old.len() > LARGEST_ZONE || zone.new.len() > 10 * LARGEST_ZONE {
        return false;
    }
    let (old, new) = map.texts(zone);
    let was_there = |line: &str| {
        let names = names::defined(line);
        shape::filled(old)
            .any(|old| old == line.trim_end_matches('\n') || !names.is_empty() && names::defined(old) == names)
    };
    let added: String = new.split_inclusive('\n').filter(|line| !was_there(line)).collect();
    without_repeats(&added, inserted, false).as_deref() != Ok(inserted)
}

/// `ours` less the items that `theirs` has, unless the two are rival versions of one thing.
fn without_repeats(theirs: &str, ours: &str, same_point: bool) -> Result<String, Why> {
    let (their_items, our_items) = (items(theirs), items(ours));
    let their_keys: HashSet<Vec<u8>> = their_items.iter().map(Item::key).collect();
    let is_repeat = |item: &Item| shape::has_word(item.text) && their_keys.contains(&item.key());
    let fresh: Vec<&Item> = our_items.iter().filter(|item| !is_repeat(item)).collect();
    let their_names: HashSet<(usize, &str)> = their_items.iter().flat_map(scoped_names).collect();
    if let Some((_, name)) = fresh.iter().flat_map(|item| scoped_names(item)).find(|name| their_names.contains(name)) {
        return Err(Why::Defined(name.to_owned()));
    }
    let all_entries = their_items.iter().chain(&our_items).all(Item::is_entry);
    let their_outlines: HashSet<Vec<u8>> =
        their_items.iter().map(|item| shape::squeezed(item.text).collect()).collect();
    let is_rebracketed = |item: &&Item| {
        shape::has_word(item.text) && their_outlines.contains(&shape::squeezed(item.text).collect::<Vec<u8>>())
    };
    let their_heads: HashSet<&str> = their_items.iter().map(|item| item.head).collect();
    let has_their_head = |item: &&Item| {
        let is_block = !item.text.trim_ascii_end().ends_with(item.head.trim_ascii_end())
            && !item.text.trim_ascii_end().ends_with(',');
        is_block && shape::has_word(item.head) && their_heads.contains(item.head)
    };
    if fresh.iter().any(|item| is_rebracketed(item) || has_their_head(item))
        || same_point && !all_entries && !fresh.is_empty() && are_variants(&their_items, &our_items)
    {
        return Err(Why::Rival);
    }
    // A statement may be meant twice, unless all of ours are repeats. An import never is.
    let drops = all_entries || fresh.is_empty() && !our_items.is_empty() && !shape::ends_leading(ours);
    let is_kept = |item: &&Item| !is_repeat(item) || !drops && !names::is_import(item.head);
    Ok(if our_items.is_empty() {
        ours.to_owned()
    } else {
        our_items.iter().filter(is_kept).map(|item| item.text).collect()
    })
}

/// An insert's text less the imports and definitions that others added elsewhere in the same block.
pub fn without_twins(live: &Nesting, landing: &Landing, moves: &Moves) -> Result<String, Why> {
    let mut text = String::new();
    let ours = items(&landing.text);
    for item in &ours {
        let level = shape::level(item.head);
        let is_beside = |&line: &usize| {
            live.level(line) == level
                && live.enclosing(line, level).next() == live.enclosing(landing.lines.start, level).next()
        };
        let twin = names::lasting(item.head)
            .into_iter()
            .find_map(|name| Some((name, moves.newly_defining(name).find(is_beside)?)));
        let Some((name, line)) = twin else {
            text.push_str(item.text);
            continue;
        };
        let theirs = Item { text: live.block_text(line), head: live.line(line) };
        // Attributes tell apart the versions for two platforms, and a property's getter and setter.
        let has_attribute = |item: &Item| {
            shape::filled(item.text)
                .take_while(|line| shape::leads(line))
                .any(|line| line.trim_ascii().starts_with("#[cfg") || line.trim_ascii().starts_with('@'))
        };
        if theirs.key() != item.key() {
            if !has_attribute(&theirs) || !has_attribute(item) {
                return Err(Why::Defined(name.to_owned()));
            }
            text.push_str(item.text);
        }
    }
    Ok(if ours.is_empty() { landing.text.clone() } else { text })
}

fn scoped_names<'a>(item: &Item<'a>) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    let depth = shape::depth(item.head);
    let names = if shape::leads(item.head) { Vec::new() } else { names::defined(item.head) };
    names.into_iter().map(move |name| (depth, name))
}

/// Whether one side is the other with something added or a few lines changed.
fn are_variants(theirs: &[Item], ours: &[Item]) -> bool {
    let loose = |items: &[Item]| -> String {
        items
            .iter()
            .filter(|item| !names::is_definition(item.head) && !names::is_import(item.head))
            .map(|item| item.text)
            .collect()
    };
    let (their_text, our_text) = (loose(theirs), loose(ours));
    let (both, [in_theirs, in_ours]) = shape::shared(shape::telling(&their_text), shape::telling(&our_text));
    let extends = |short: &str, long: &str| {
        let has_two = shape::words(short).nth(1).is_some();
        let is_shorter = shape::words(short).count() < shape::words(long).count();
        let (mut short, mut long) = (shape::words(short), shape::words(long));
        has_two && is_shorter && short.next() == long.next() && short.all(|word| long.any(|other| other == word))
    };
    let single = theirs.len() == 1 && ours.len() == 1;
    both > 0 && 2 * both >= in_theirs.min(in_ours)
        || single && (extends(&their_text, &our_text) || extends(&our_text, &their_text))
}
