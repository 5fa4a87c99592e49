//! Whether two things that the two sides added at one point are versions of one thing, so that both can't stay.

use std::ops::Range;

use crate::merge::outcome::Reason;
use crate::merge::version::{Kind, Version};

/// Of two longer inserts, only so many statements are compared.
pub const MOST_COMPARED: usize = 200;

/// They give the same key a value, as `x = 1` and `x = 2`; or one is the other with more, as `f(a)` and `f(a, b)`;
/// or both are literals in one call, where a place in the list has a meaning.
pub fn check((ours, one): (&Version, Range<usize>), (live, other): (&Version, Range<usize>)) -> Result<(), Reason> {
    // A parameter's type may stand before its name.
    let name = |version: &Version, key: Range<usize>| {
        let is_parameter = version.tokens[key.start].opener().is_some_and(|opener| version.spelling(opener) == "(");
        if is_parameter && version.is(key.end - 1, Kind::Name) { key.end - 1..key.end } else { key }
    };
    if let Some((key, rival)) = ours.key(one.clone()).zip(live.key(other.clone()))
        && ours.ids(name(ours, key.clone())).eq(live.ids(name(live, rival)))
    {
        return Err(Reason::Defined(ours.text[ours.bytes(&key)].to_owned()));
    }
    let is_literal_argument = |version: &Version, item: &Range<usize>| {
        let call = version.tokens[item.start].opener().filter(|&opener| version.spelling(opener) == "(");
        item.len() == 1
            && (version.is(item.start, Kind::Number) || version.is(item.start, Kind::String))
            && call.is_some_and(|opener| version.is(opener.wrapping_sub(1), Kind::Name))
    };
    let is_extended = |(short, few): (&Version, &Range<usize>), (long, many): (&Version, &Range<usize>)| {
        let mut rest = long.ids(many.clone());
        short.words(few.clone()).count() > 1
            && short.tokens[few.start].id == long.tokens[many.start].id
            && short.ids(few.clone()).all(|id| rest.any(|each| each == id))
    };
    let are_rivals = is_literal_argument(ours, &one) && is_literal_argument(live, &other)
        || is_extended((ours, &one), (live, &other))
        || is_extended((live, &other), (ours, &one));
    if are_rivals { Err(Reason::Rival) } else { Ok(()) }
}
