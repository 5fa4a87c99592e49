//! A server's resident memory, as Linux reports it: idle, over many edits, and against the size of a file.

use std::fs;

use stet_tests::Project;
use stet_tests::corpus::{SmallEdit, samples};
use stet_tests::report::{head, row};

use crate::files::{Fresh, fifty_edits, script};
use crate::front_end::{FrontEnd, header_of};

/// A figure from the status of the server that was started last.
fn megabytes(field: &str) -> f64 {
    let server = fs::read_to_string("/proc/thread-self/children").unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", server.split_whitespace().last().unwrap())).unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB"));
    kilobytes.unwrap().parse::<f64>().unwrap() / 1024.0
}

pub fn memory() {
    println!("\n### Memory\n\nResident, in MB. The target is under 30 when idle, and no growth.");
    // Its first 190 lines: short enough to be quick, and long enough for a kept copy of each version to show.
    let [mut python, _] = samples();
    python.text.truncate(python.text.find("class BaseClient").unwrap());
    head(1, &["Server", "Idle", "After 100 edits", "1,000", "5,000"]);
    for name in ["MCP", "LSP"] {
        let project = Project::with(&[]);
        let front_end = if name == "MCP" { FrontEnd::mcp(&project) } else { FrontEnd::lsp(&project) };
        let mut readings = vec![megabytes("VmRSS:")];
        let file = Fresh::new(&project, &python, 1);
        let mut header = front_end.header(&file.path);
        for count in 1..=5_000 {
            let (receipt, _) =
                front_end.edit(&format!("{header}\n@@ s/marker_value + {count}/marker_value + {}/\n", count + 1));
            header = header_of(&receipt);
            if [100, 1_000, 5_000].contains(&count) {
                readings.push(megabytes("VmRSS:"));
            }
        }
        file.expect(&file.text.replace("marker_value + 1", "marker_value + 5001"));
        row([name.to_owned()].into_iter().chain(readings.iter().map(|reading| format!("{reading:.1}"))));
    }

    head(
        1,
        &["Peak over a read and 50 edits, through MCP", "2,000 lines", "20,000", "200,000", "MB for each MB of file"],
    );
    for sample in samples() {
        let peak = |copies: usize| {
            let project = Project::with(&[]);
            let (front_end, file) = (FrontEnd::mcp(&project), Fresh::new(&project, &sample, copies));
            let edits = fifty_edits(&sample, copies);
            front_end.edit(&script(&front_end.header(&file.path), &edits));
            file.expect(&SmallEdit::apply_all(&edits, &file.text));
            megabytes("VmHWM:")
        };
        let peaks = [1, 10, 100].map(peak);
        let slope = (peaks[2] - peaks[1]) / (90.0 * sample.text.len() as f64 / (1024.0 * 1024.0));
        row([sample.language.to_owned()].into_iter().chain(peaks.iter().chain([&slope]).map(|mb| format!("{mb:.1}"))));
    }
}
