//! Two versions of one thing, which the two sides added at one point or to one list, and which can't both stay.

use std::ops::Range;

use crate::merge::hunks::Hunk;
use crate::merge::outcome::Reason;
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Version};

/// Of two longer inserts, only so many statements or items are compared.
const MOST_COMPARED: usize = 200;
/// A shorter entry may be part of another by chance.
const LEAST_SENTENCE_WORDS: usize = 5;
/// No more of a list is searched on either side of an insert.
const MOST_LIST_TOKENS: usize = 2_000;

/// The runs of an insert at the live point `at` that are left to make, if none has a rival there. `shared` has those of
/// its statements that they added too.
pub fn still_wanted(
    sides: &Sides,
    Hunk { new, .. }: &Hunk,
    at: usize,
    shared: &[usize],
) -> Result<Vec<Range<usize>>, Reason> {
    let Sides { ours, live, base_to_live, .. } = sides;
    let is_new = |&at: &usize| base_to_live.old_token(at).is_none();
    let theirs = at - (0..at).rev().take_while(is_new).count()..at + (at..live.tokens.len()).take_while(is_new).count();
    // Each side filled an empty list, and no comma would part the two.
    let is_sole = ours.starts_list(new.start) && matches!(ours.spelling(new.end), ")" | "]");
    if is_sole && !theirs.is_empty() && !live.text[live.gap(theirs.end)].contains(',') {
        return Err(Reason::Rival);
    }
    let head = Some(live.head(live.spanning(at))).filter(|head| head.start < at && at < head.end);
    let repeated = if ours.are_items(new) {
        repeated_items(sides, new, at, &theirs)?
    } else if ours.starts_line(new.start) && ours.starts_line(new.end) && head.is_none() {
        check_statements(sides, new, theirs, shared)?;
        shared.iter().map(|&node| ours.code(node)).collect()
    } else if has_rival_words(sides, new, at, head) {
        return Err(Reason::Rival);
    } else {
        Vec::new()
    };
    let starts = [new.start].into_iter().chain(repeated.iter().map(|each| each.end));
    let ends = repeated.iter().map(|each| each.start).chain([new.end]);
    Ok(starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty()).collect())
}

/// Both sides put a comment after one line, or the same word into it in different places, or the same attribute into a `head`.
fn has_rival_words(sides: &Sides, new: &Range<usize>, at: usize, head: Option<Range<usize>>) -> bool {
    let Sides { ours, live, base_to_live, .. } = sides;
    let words: Vec<&str> =
        new.clone().filter(|&at| ours.tokens[at].is_word()).take(MOST_COMPARED).map(|at| ours.spelling(at)).collect();
    let line = live.lines_round(at.saturating_sub(1), at.saturating_sub(1));
    let mut near = head.filter(|_| ours.spelling(new.start + 1) == "=").unwrap_or(line);
    ours.tokens[new.start].is_comment && base_to_live.is_added(at) && !live.starts_line(at) && !live.follows_comma(at)
        || near.any(|at| base_to_live.is_added(at) && words.contains(&live.spelling(at)))
}

/// Our items that they added to the list too. In a call or an array, the same item in another place is another meaning.
fn repeated_items(
    sides: &Sides,
    new: &Range<usize>,
    at: usize,
    beside: &Range<usize>,
) -> Result<Vec<Range<usize>>, Reason> {
    let Sides { ours, live, base_to_live, .. } = sides;
    let is_last = live.opener(at).is_none() && live.starts_line(at) && !live.follows_comma(at);
    let node = if is_last { live.statement(live.owner(at.saturating_sub(1))) } else { live.spanning(at) };
    let opener = live.opener(at).filter(|opener| live.code(node).contains(opener));
    let body = (at..live.code(node).end).take(MOST_LIST_TOKENS).find(|&at| live.spelling(at) == "{");
    let bare = live.code(node).start..body.unwrap_or(live.code(node).end);
    let list = opener.map_or(bare, |opener| opener + 1..live.tokens[opener].mate().unwrap_or(at));
    let near = list.start.max(at.saturating_sub(MOST_LIST_TOKENS))..list.end.min(at + MOST_LIST_TOKENS);
    let mut theirs = items(live, near, live.opener(at));
    theirs.retain(|item| item.clone().all(|at| base_to_live.is_added(at)));
    let has_order = opener.map_or(!live.is_import(node), |opener| live.spelling(opener) != "{");
    // Far apart in a long list, only a key makes a rival. What another of our hunks added is none.
    let may_rival = |other: &&Range<usize>| {
        let is_near = beside.contains(&other.start) || !live.starts_line(other.start);
        (is_near || live.key((*other).clone()).is_some())
            && sides.ours_to_live().old_token(other.start).is_none_or(|own| new.contains(&own))
    };
    // We put an item elsewhere in the list, and they put a new one in that place.
    let (base, first) = (sides.base, ours.tokens[new.start].id);
    let mut old = sides.base_to_live.old_node(node).map_or(0..0, |old| base.code(old)).take(MOST_LIST_TOKENS);
    if has_order
        && !beside.is_empty()
        && old.any(|at| base.tokens[at].id == first && sides.base_to_ours.new_token(at).is_none())
    {
        return Err(Reason::Rival);
    }
    let (own, mut repeated) = (items(ours, new.clone(), ours.opener(new.start)), Vec::new());
    for item in own.iter().take(MOST_COMPARED).cloned() {
        match theirs.iter().find(|&other| ours.ids(item.clone()).eq(live.ids(other.clone()))) {
            Some(same) if has_order && !beside.contains(&same.start) => return Err(Reason::Rival),
            Some(_) => repeated.push(item),
            None => theirs.iter().filter(may_rival).try_for_each(|other| check_pair((ours, &item), (live, other)))?,
        }
    }
    // `"-e", "A"` and `"-e", "B"` each need their own `"-e"`.
    let others = theirs.iter().filter(|item| beside.contains(&item.start)).count();
    let is_overlap = has_order && (1..own.len().min(others)).contains(&repeated.len());
    if is_overlap { Err(Reason::Rival) } else { Ok(repeated) }
}

/// The items among `tokens` of the list that `opener` starts. The comments above an item are part of it.
fn items(version: &Version, tokens: Range<usize>, opener: Option<usize>) -> Vec<Range<usize>> {
    let is_later = |at: usize| {
        !version.tokens[at - 1].is_comment && (version.follows_comma(at) || opener.is_none() && version.starts_list(at))
    };
    let starts_item = |&at: &usize| version.opener(at) == opener && (at == tokens.start || is_later(at));
    let starts: Vec<usize> = tokens.clone().filter(starts_item).chain([tokens.end]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn check_statements(sides: &Sides, new: &Range<usize>, beside: Range<usize>, shared: &[usize]) -> Result<(), Reason> {
    let Sides { ours, live, base_to_live, .. } = sides;
    let (mut own, mut theirs) = (ours.nodes_in(new.clone()), live.nodes_in(beside));
    own.retain(|node| shared.binary_search(node).is_err());
    theirs.retain(|&node| {
        let is_ours_too = live.code(node).all(|at| sides.ours_to_live().old_token(at).is_some())
            && sides
                .ours_to_live()
                .old_node(node)
                .is_some_and(|partner| ours.ancestors(partner).all(|outer| own.binary_search(&outer).is_err()));
        base_to_live.old_node(node).is_none() && !is_ours_too
    });
    // A statement that both runs have would have to be in two places, and two comments say one thing twice.
    let is_remark =
        |version: &Version, nodes: &[usize]| !nodes.is_empty() && nodes.iter().all(|&node| version.is_comment(node));
    if shared.iter().any(|&node| !ours.is_declaration(node) && !ours.is_comment(node))
        || is_remark(ours, &own) && is_remark(live, &theirs)
    {
        return Err(Reason::Rival);
    }
    theirs.truncate(MOST_COMPARED);
    let code = own.iter().take(MOST_COMPARED).filter(|&&one| !ours.is_comment(one));
    code.flat_map(|&one| theirs.iter().map(move |&other| (one, other))).try_for_each(|(one, other)| {
        // Two symbols of one name are for the check of the result.
        let are_symbols = ours.nodes[one].name.is_some() && live.nodes[other].name.is_some();
        let body = |version: &Version, node: usize| version.hash(version.head(node).end..version.code(node).end);
        let has_one_body = ours.is_prose() && ours.has_body(one) && body(ours, one) == body(live, other);
        let both = [((*ours, one), (*live, other)), ((*live, other), (*ours, one))];
        if has_one_body
            || is_retold((ours, one), (live, other))
            || both.into_iter().any(|(one, other)| holds(one, other) || assigns_to(one, other))
            || take_one_number((ours, &ours.code(one)), (live, &live.code(other)))
        {
            Err(Reason::Rival)
        } else if are_symbols || ours.is_declaration(one) && ours.hashes[one] != live.hashes[other] {
            Ok(())
        } else {
            check_pair((ours, &ours.code(one)), (live, &live.code(other)))
        }
    })
}

/// Whether one heading or entry of a text has all the other's words, in some form: `Unreleased` and `1.2 (unreleased)`.
/// Each side cites its own numbers in a sentence, but entries that differ in nothing else are a series.
fn is_retold(one: (&Version, usize), other: (&Version, usize)) -> bool {
    if !one.0.is_prose() && one.0.source.language().is_some() {
        return false;
    }
    let titles = [one, other].map(|(version, node)| Some(version.tokens_in(&version.nodes[node].name.as_ref()?.0)));
    let are_titles = titles.iter().all(Option::is_some);
    let mut words = [(one, &titles[0]), (other, &titles[1])].map(|((version, node), title)| {
        let tokens = title.clone().unwrap_or(version.code(node)).take(MOST_COMPARED);
        let words = tokens.filter(|&at| version.is(at, Kind::Name) || are_titles && version.is(at, Kind::Number));
        words.map(|at| version.spelling(at).to_lowercase()).collect::<Vec<_>>()
    });
    words.sort_by_key(Vec::len);
    let ([few, many], mut rest) = (&words, words[1].iter());
    let is_stem = |stem: &str, word: &str| {
        stem == word || stem.len() > 2 && word.starts_with(stem) && word.chars().all(char::is_alphabetic)
    };
    (if are_titles {
        !few.is_empty()
    } else {
        few != many && few.len() >= LEAST_SENTENCE_WORDS && 2 * few.len() > many.len()
    }) && few.iter().all(|word| rest.any(|each| is_stem(word, each) || is_stem(each, word)))
}

/// Whether each side took the next free number: `B = 2` and `C = 2`, below `A = 1`.
fn take_one_number((ours, own): (&Version, &Range<usize>), (live, theirs): (&Version, &Range<usize>)) -> bool {
    let before = |version: &Version, end: usize| {
        version
            .spelling(end.wrapping_sub(1 + usize::from(version.spelling(end.wrapping_sub(1)) == ";")))
            .trim()
            .parse::<u64>()
            .ok()
    };
    let next = before(ours, own.start).and_then(|last| last.checked_add(1));
    next.is_some() && own.len() > 1 && [before(ours, own.end), before(live, theirs.end)] == [next; 2]
}

/// Whether one side's statement gives a new value to what the other's uses, so that their order matters: `err = g()`
/// and `if err != nil`.
fn assigns_to((writer, assignment): (&Version, usize), (reader, node): (&Version, usize)) -> bool {
    let key = writer.key(writer.code(assignment)).filter(|key| writer.is_code() && writer.spelling(key.end) == "=");
    let is_use = |key: &Range<usize>, at: usize| {
        reader.spelling(at.wrapping_sub(1)) != "."
            && key.clone().zip(at..).all(|(one, other)| writer.spelling(one) == reader.spelling(other))
    };
    let mut tokens = reader.code(node).take(MOST_LIST_TOKENS).filter(|_| !reader.is_declaration(node));
    key.is_some_and(|key| writer.statement(assignment) == assignment && tokens.any(|at| is_use(&key, at)))
}

/// Whether one side's statement is inside the other's, as `a = f()` is in `try: a = f()`.
fn holds((outer, block): (&Version, usize), (inner, node): (&Version, usize)) -> bool {
    outer.nodes[block].name.is_none()
        && !inner.is_comment(node)
        && inner.words(inner.code(node)).nth(1).is_some()
        && outer.descendants(block).take(MOST_COMPARED).any(|each| outer.hashes[each] == inner.hashes[node])
}

/// Two things are versions of one if they give the same key a value, as `x = 1` and `int x = 2`; if they are blocks that
/// start alike, or code fences; if one is the other with more, as `f(a)` and `f(a, b)`; or if both are literals in one call, where a
/// place has a meaning.
fn check_pair(one: (&Version, &Range<usize>), other: (&Version, &Range<usize>)) -> Result<(), Reason> {
    let both = [one, other];
    let keys =
        both.map(|(version, tokens)| version.text[version.bytes(&version.key(tokens.clone())?)].rsplit(' ').next());
    if let Some(key) = keys[0].filter(|_| keys[0] == keys[1]) {
        return Err(Reason::Defined(key.to_owned()));
    }
    let is_literal_argument = |&(version, item): &(&Version, &Range<usize>)| {
        let is_call = |opener: usize| version.spelling(opener) == "(" && version.is(opener.wrapping_sub(1), Kind::Name);
        version.is_literal(item) && version.opener(item.start).map_or(version.follows_comma(item.start), is_call)
    };
    let mut words = both.map(|(version, tokens)| version.bare_words(tokens.clone()));
    words.sort_by_key(Vec::len);
    let ([few, many], mut rest) = (&words, words[1].iter());
    let is_extended =
        few == many || few.len() > 1 && few[0] == many[0] && few.iter().all(|word| rest.any(|each| each == word));
    let signatures = both.map(|(version, tokens)| version.signature(*version.nodes_in(tokens.clone()).last()?));
    let are_fences = both.iter().all(|(version, tokens)| version.text[version.bytes(tokens)].starts_with("```"));
    if is_extended
        || are_fences
        || take_one_number(one, other)
        || signatures[0].is_some() && signatures[0] == signatures[1]
        || both.iter().all(is_literal_argument)
    {
        Err(Reason::Rival)
    } else {
        Ok(())
    }
}
