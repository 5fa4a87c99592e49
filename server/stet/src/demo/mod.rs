//! `stet demo`: the real engine on a sample, with a project and a store that are thrown away.

use std::fs;

use stet_workspace::edit::EditRequest;
use stet_workspace::read::ReadRequest;
use stet_workspace::{Call, Error, Request, Result, Settings, Workspace};

use crate::engine;
use crate::render::Status;

const NAME: &str = "cart.py";
const SAMPLE: &str = include_str!("sample.py");
const DIRECTIVES: &str = "\
@@ 8 s/price/price, count=1/
@@ 9
        self.items.append((name, price * count))
@@ delete Cart.dump
";

/// Gives the transcript.
pub fn run() -> Result<String> {
    let failed = |error: std::io::Error| Error::system(format!("cannot set up the demo: {error}"));
    let scratch = tempfile::tempdir().map_err(failed)?;
    let file = scratch.path().join(NAME);
    fs::write(&file, SAMPLE).map_err(failed)?;
    let settings = Settings { root: Some(scratch.path().to_owned()), encoding: None };
    let workspace = Workspace::open_with_store(settings, scratch.path().join(".store"))?;
    let done = |request| {
        let reply = engine::answer(&workspace, &Call::default(), request).reply;
        if reply.status == Status::Done { Ok(reply.text().to_owned()) } else { Err(Error::system(reply.text())) }
    };

    let read = done(Request::Read(ReadRequest { paths: vec![NAME.to_owned()] }))?;
    let theirs =
        SAMPLE.replace("\n\n\nclass", "\n\nTAX = 0.2\n\n\nclass").replace("return sum(", "return (1 + TAX) * sum(");
    fs::write(&file, theirs).map_err(failed)?;
    let header = read.lines().next().unwrap_or_default();
    let script = format!("{header}\n{DIRECTIVES}");
    let receipt = done(Request::Edit(EditRequest { script: Some(script.clone()), ..EditRequest::default() }))?;
    let result = fs::read_to_string(&file).map_err(failed)?;
    Ok(format!(
        "# An agent reads a file, and gets a blob id for that snapshot.\n$ stet read {NAME}\n{read}\n\
         # Meanwhile a person adds TAX at the top and uses it in total(), so every line below moves.\n\n\
         # The agent sends only what is new, by the numbers that it read.\n$ stet edit <<'EOF'\n{script}EOF\n{receipt}\n\
         # The file has both changes.\n$ cat {NAME}\n{result}"
    ))
}
