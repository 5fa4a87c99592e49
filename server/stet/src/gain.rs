//! `stet gain`: what this root's edits wrote, against the same changes sent as old/new replacements.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Serialize;
use serde_json::json;
use stet_core::words::count;
use stet_workspace::Workspace;

use crate::render::{Reply, Status};

const BYTES_PER_TOKEN: usize = 4;
const BAR_WIDTH: usize = 40;
const METHOD: &str = "An estimate at 4 bytes a token, of written tokens alone. Refused scripts count against stet. \
Old/new is the changed lines as they were and as they are, and a pattern's replacement once in each file. Reads, \
receipts and instructions are left out. They are most of a bill, and stet's are longer, so this is not what you saved.";

#[derive(clap::Args, Debug)]
pub struct Args {
    /// How many of the latest days with edits to chart
    #[arg(long, default_value_t = 14)]
    days: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Tally {
    edits: usize,
    /// Separate runs of changed lines.
    changes: usize,
    merges: usize,
    refusals: usize,
    sent_bytes: usize,
    replacement_bytes: usize,
}

impl Tally {
    fn round_trips(&self) -> usize {
        self.edits + self.refusals
    }

    fn tokens(&self) -> (usize, usize) {
        (self.sent_bytes / BYTES_PER_TOKEN, self.replacement_bytes / BYTES_PER_TOKEN)
    }

    fn tokens_saved(&self) -> isize {
        let (sent, replacement) = self.tokens();
        replacement.cast_signed() - sent.cast_signed()
    }

    fn json(&self) -> serde_json::Value {
        let mut json = json!(self);
        json["roundTrips"] = self.round_trips().into();
        json["tokensSaved"] = self.tokens_saved().into();
        json
    }
}

pub fn run(args: &Args, workspace: &Workspace) -> Reply {
    let zone = jiff::tz::TimeZone::system();
    let (mut total, mut days) = (Tally::default(), BTreeMap::<Date, Tally>::new());
    let mut note = |time: u64, add: &dyn Fn(&mut Tally)| {
        let time = jiff::Timestamp::from_second(time.cast_signed()).unwrap_or_default();
        add(days.entry(zone.to_datetime(time).date()).or_default());
        add(&mut total);
    };
    for record in workspace.log().iter().filter(|record| record.undoes.is_none()) {
        note(record.time, &|tally| {
            tally.edits += 1;
            tally.changes += record.hunks;
            tally.merges += usize::from(record.merged);
            tally.sent_bytes += record.script_bytes;
            tally.replacement_bytes += record.replacement_bytes;
        });
    }
    for refusal in workspace.refusals() {
        note(refusal.time, &|tally| {
            tally.refusals += 1;
            tally.sent_bytes += refusal.script_bytes;
        });
    }
    let latest = Vec::from_iter(days.iter().skip(days.len().saturating_sub(args.days)));
    let text = match total.round_trips() {
        0 => format!("no edits yet in {}\n", workspace.root().display()),
        _ => format!("{}\nfewer than old/new, by day:\n{}\n{METHOD}\n", summary(&total), chart(&latest)),
    };
    let by_day: serde_json::Map<_, _> = latest.iter().map(|(day, tally)| (day.to_string(), tally.json())).collect();
    Reply::new(Status::Done, text, json!({"total": total.json(), "days": by_day, "method": METHOD}))
}

fn summary(total: &Tally) -> String {
    let (sent, replacement) = total.tokens();
    format!(
        "{}, {} merged with other changes; {}\n{} for {}\ntokens written: {sent}, against {replacement} as old/new\n",
        count(total.edits, "edit"),
        total.merges,
        count(total.refusals, "refusal"),
        count(total.round_trips(), "round trip"),
        count(total.changes, "separate change"),
    )
}

fn chart(days: &[(&Date, &Tally)]) -> String {
    let longest = days.iter().map(|(_, tally)| tally.tokens_saved().unsigned_abs()).max().unwrap_or(0).max(1);
    let row = |(day, tally): &(&Date, &Tally)| {
        let saved = tally.tokens_saved();
        let bar = if saved < 0 { "░" } else { "█" }.repeat((saved.unsigned_abs() * BAR_WIDTH).div_ceil(longest));
        format!("{day} {saved:>7} {bar}\n")
    };
    days.iter().map(row).collect()
}
