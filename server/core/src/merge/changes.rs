//! Our edit as changes to whole lines, each as small as the matching of the snapshot with our text allows.

use std::ops::Range;

use super::matching::Matching;
use super::version::Version;

/// Tokens of the snapshot, and ours in their place.
#[derive(Debug, Clone)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub old_lines: Range<usize>,
    pub new_lines: Range<usize>,
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// The tokens that stay, in the snapshot and in our text.
    pub kept: Vec<(usize, usize)>,
}

impl Change {
    pub fn of_lines(base: &Version, ours: &Version, old_lines: Range<usize>, new_lines: Range<usize>) -> Self {
        let (mut old, mut new) = (base.tokens_on(&old_lines), ours.tokens_on(&new_lines));
        // A comma that ends both versions is a token on one side only if the item is the last of its list there.
        if old.is_empty() || new.is_empty() || base.follows_comma(old.end) && ours.follows_comma(new.end) {
            (old, new) = (base.without_comma(old), ours.without_comma(new));
        }
        Self { old_lines, new_lines, old, new, kept: Vec::new() }
    }

    /// The runs of tokens that differ.
    pub fn hunks(&self) -> impl Iterator<Item = Hunk> {
        let starts =
            [(self.old.start, self.new.start)].into_iter().chain(self.kept.iter().map(|pair| (pair.0 + 1, pair.1 + 1)));
        let ends = self.kept.iter().copied().chain([(self.old.end, self.new.end)]);
        let hunks = starts.zip(ends).map(|(start, end)| Hunk { old: start.0..end.0, new: start.1..end.1 });
        hunks.filter(|hunk| !hunk.old.is_empty() || !hunk.new.is_empty())
    }

    /// Whether it changes the indentation of its lines and nothing else.
    pub fn only_indents(&self, base: &Version, ours: &Version) -> bool {
        !self.kept.is_empty()
            && self.hunks().next().is_none()
            && same_lines((base, &self.old_lines), (ours, &self.new_lines))
    }
}

/// Whether two runs of lines differ in nothing but their indentation.
pub fn same_lines(one: (&Version, &Range<usize>), other: (&Version, &Range<usize>)) -> bool {
    let [one, other] =
        [one, other].map(|(version, lines)| lines.clone().map(|line| version.text.line(line).trim_ascii_start()));
    one.eq(other)
}

pub fn between(base: &Version, ours: &Version, matching: &Matching) -> Vec<Change> {
    let in_place = (0..base.tokens.len()).filter(|&old| !matching.has_moved(old));
    let kept: Vec<_> = in_place.filter_map(|old| Some((old, matching.new_token(old)?))).collect();
    let mut changes = Vec::new();
    let cuts = cuts(base, ours, matching, &kept);
    for pair in cuts.windows(2) {
        let (mut old, mut new) = (pair[0].0..pair[1].0, pair[0].1..pair[1].1);
        let [removed, added] =
            [(base, &old), (ours, &new)].map(|(version, lines)| &version.text[version.text.bytes_of(lines)]);
        if removed == added {
            continue;
        }
        // Blank lines that both have at either end are no part of the change.
        let is_shared = |one: usize, other: usize| {
            base.text.line(one) == ours.text.line(other)
                && base.tokens_on(&(one..one + 1)).is_empty()
                && ours.tokens_on(&(other..other + 1)).is_empty()
        };
        while !old.is_empty() && !new.is_empty() && is_shared(old.end - 1, new.end - 1) {
            (old.end, new.end) = (old.end - 1, new.end - 1);
        }
        while !old.is_empty() && !new.is_empty() && is_shared(old.start, new.start) {
            (old.start, new.start) = (old.start + 1, new.start + 1);
        }
        let mut change = Change::of_lines(base, ours, old, new);
        let from = &kept[kept.partition_point(|pair| pair.0 < change.old.start)..];
        let within = from.iter().take_while(|pair| pair.0 < change.old.end).filter(|pair| change.new.contains(&pair.1));
        change.kept = within.copied().collect();
        changes.push(change);
    }
    changes
}

/// The lines at which both texts can be cut: where a kept token or a paired statement starts or ends a line in both.
fn cuts(base: &Version, ours: &Version, matching: &Matching, kept: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let tokens = kept.iter().map(|&(old, new)| (old..old + 1, new..new + 1));
    let nodes = (1..base.nodes.len()).filter(|&node| !matching.has_moved(base.nodes[node].tokens.start));
    let nodes = nodes.filter_map(|node| Some((base.code(node), ours.code(matching.new_node(node)?))));
    // A cut must have the same kept tokens before it in both texts.
    let is_level = |old: usize, new: usize| {
        let next = kept.partition_point(|pair| pair.0 < old);
        kept.get(next).is_none_or(|pair| pair.1 >= new) && next.checked_sub(1).is_none_or(|last| kept[last].1 < new)
    };
    let ends_line = |version: &Version, end: usize| {
        version.starts_line(end + usize::from(version.spelling(end) == "," && !version.starts_line(end)))
    };
    let mut cuts = vec![(1, 1), (base.text.line_count() + 1, ours.text.line_count() + 1)];
    for (old, new) in tokens.chain(nodes) {
        if base.starts_line(old.start) && ours.starts_line(new.start) && is_level(old.start, new.start) {
            cuts.push((base.line(old.start), ours.line(new.start)));
        }
        // The comma that a last item gains is one change with the item after it.
        let has_same_end = || base.tail_before(old.end).contains(',') == ours.tail_before(new.end).contains(',');
        if ends_line(base, old.end) && ends_line(ours, new.end) && has_same_end() && is_level(old.end, new.end) {
            // A line with only layout, such as the `)` of a wrapped expression, goes with the line above if both have one.
            let gaps = [(base, old.end), (ours, new.end)].map(|(version, end)| {
                let lines = version.lines_before(end + usize::from(!version.starts_line(end)));
                (lines.start, lines.rev().find(|&line| !version.text.is_blank(line)))
            });
            cuts.push(match gaps {
                [(_, Some(old)), (_, Some(new))] => (old + 1, new + 1),
                [(old, _), (new, _)] => (old, new),
            });
        }
    }
    cuts.sort_unstable();
    cuts.dedup();
    let mut highest = 0;
    cuts.retain(|cut| {
        highest = cut.1.max(highest);
        cut.1 == highest
    });
    cuts
}
