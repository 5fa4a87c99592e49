//! `ls`: a tree with line counts.

use serde_json::json;
use stet_core::words;
use stet_workspace::ls::{Listing, Row, Size};

use super::page::Page;

pub fn ls(page: &mut Page, listing: &Listing) {
    if listing.total == 0 {
        page.note("no files; ignored and hidden ones are left out");
        return;
    }
    page.reserve_for(100);
    let left_out = listing.total - listing.rows.iter().take_while(|each| row(page, each)).count();
    if left_out > 0 {
        page.close_with("leftOut", &format!("and {left_out} more; list a folder, or grep with a glob"), left_out);
    }
}

fn row(page: &mut Page, Row { path, own, depth, size }: &Row) -> bool {
    let said = match *size {
        Size::Folder { is_open: true, .. } => String::new(),
        Size::Folder { files, .. } => format!(" ({})", words::count(files, "file")),
        Size::File { lines: Some(lines) } => format!(" {lines}"),
        Size::File { lines: None } => " (binary)".to_owned(),
    };
    let json = || match *size {
        Size::Folder { files, is_open } => json!({ "path": path, "files": files, "folded": !is_open }),
        Size::File { lines } => json!({ "path": path, "lines": lines }),
    };
    page.entry("entries", &format!("{}{}{said}", " ".repeat(*depth), words::quote(&path[*own..], false)), json)
}
