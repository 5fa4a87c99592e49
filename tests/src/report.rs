//! What benchmarks share: Markdown tables, medians, and the choice of sections.

use std::fmt::Display;

/// Prints a Markdown table's head. Columns after the first `text_columns` hold figures, and align right.
pub fn head(text_columns: usize, titles: &[&str]) {
    println!("\n| {} |", titles.join(" | "));
    println!("|{}{}", "---|".repeat(text_columns), "--:|".repeat(titles.len() - text_columns));
}

pub fn row(cells: impl IntoIterator<Item = impl Display>) {
    println!("|{}", cells.into_iter().map(|cell| format!(" {cell} |")).collect::<String>());
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// A count with commas between its thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// Runs each section whose name is on the command line, or all of them if none is.
pub fn run_sections(sections: &[(&str, &dyn Fn())]) {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let names: Vec<&str> = sections.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("no section `{unknown}`; there are: {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, run) in sections {
        if wanted.is_empty() || wanted.iter().any(|each| each == name) {
            run();
        }
    }
}
