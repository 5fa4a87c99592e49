//! What a reader must know about a text besides its lines.

use stet_workspace::View;

pub fn of(view: &View) -> Vec<String> {
    let notes = [
        (view.is_unsaved(), "(unsaved editor buffer)"),
        (view.text().is_empty() && view.document.notebook().is_none(), "(empty file)"),
        (
            view.text().line_count() == 1 && view.text().line(1).trim_end().contains('\r'),
            "(one line: it has only lone CRs, and a line ends at LF or CRLF)",
        ),
        (
            view.document.encoding().has_stand_ins(),
            "(not UTF-8: \u{FFFD} marks bytes that are kept as they are; --encoding names them)",
        ),
    ];
    let plain = view.document.not_a_notebook().map(|why| format!("(read as plain lines: {why})"));
    notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).chain(plain).collect()
}

/// The same, and how a notebook is shown, for a reply that may lead to new cells.
pub fn with_cells(view: &View) -> Vec<String> {
    let cells = "(notebook: `# %%` or `# %% [markdown]` starts a cell; outputs are hidden and kept)";
    of(view).into_iter().chain(view.document.notebook().map(|_| cells.to_owned())).collect()
}
