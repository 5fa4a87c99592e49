//! The one chart: output tokens in each format, as an SVG beside the benchmarks page.

use stet_tests::report::grouped;
use stet_tests::repository;

/// A title, and bars with their names. The first bar is stet's and the last is the floor.
pub type Panel = (String, Vec<(&'static str, usize)>);

const LEFT: usize = 130;
const LONGEST_BAR: usize = 440;
const ROW: usize = 22;

pub fn draw(panels: &[Panel]) {
    let mut body = String::new();
    let mut y = 28;
    for (title, bars) in panels {
        y += ROW + 12;
        body += &format!("<text x='16' y='{y}' font-weight='bold'>{title}</text>\n");
        let most = bars.iter().map(|(_, count)| *count).max().unwrap();
        for (index, (name, count)) in bars.iter().enumerate() {
            y += ROW;
            let (width, times) = (count * LONGEST_BAR / most, *count as f64 / bars[0].1 as f64);
            let (fill, note) = match index {
                0 => ("#0969da", String::new()),
                _ if index + 1 == bars.len() => ("#d1d9e0", String::new()),
                _ => ("#818b98", format!(" ({times:.2}x)")),
            };
            body += &format!("<text x='{}' y='{y}' text-anchor='end'>{name}</text>", LEFT - 8);
            body += &format!("<rect x='{LEFT}' y='{}' width='{width}' height='16' fill='{fill}'/>", y - 13);
            body += &format!("<text x='{}' y='{y}'>{}{note}</text>\n", LEFT + width + 6, grouped(*count));
        }
    }
    let title = "Output tokens, each format at its cheapest (fewer is better)";
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{}' font-family='sans-serif' font-size='13' fill='#1f2328'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='16' y='28' font-size='16' font-weight='bold'>{title}</text>\n{body}</svg>\n",
        y + 20
    );
    std::fs::write(repository().join("docs/cost.svg"), svg).unwrap();
    println!("\n![{title}](cost.svg)");
}
