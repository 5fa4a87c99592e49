//! What goes over a socket: one line of JSON each way. While the server waits for its editor, it sends empty lines.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stet_core::{Edit, Replacement};

use super::Heartbeat;
use crate::editors::{Buffer, BufferEdit, Edited, MovedLines, Proposal};

/// The answer to each is the `Result` of the [`super::Editor`] method of that name.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Buffers(Vec<PathBuf>),
    Review(Vec<Proposal>),
    Announce(Edited),
    Selection,
    Apply { edits: Edits, deadline: SystemTime },
}

#[derive(Serialize, Deserialize)]
pub struct Edits(Vec<(Buffer, Vec<Replacement>, Vec<MovedLines>)>);

impl Edits {
    pub fn of(edits: &[BufferEdit]) -> Self {
        Self(
            edits
                .iter()
                .map(|each| (each.buffer.clone(), each.edit.replacements().to_vec(), each.moves.clone()))
                .collect(),
        )
    }

    pub fn checked(self) -> Result<Vec<BufferEdit>, String> {
        let edits = self.0.into_iter().map(|(buffer, replacements, moves)| {
            let fits = replacements.iter().all(|each| buffer.text.get(each.range.clone()).is_some());
            let edit = Edit::new(replacements).ok().filter(|_| fits).ok_or("the edit does not fit its text")?;
            Ok(BufferEdit { buffer, edit, moves })
        });
        edits.collect()
    }
}

pub fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

pub fn send_heartbeat(mut stream: impl Write) -> io::Result<()> {
    stream.write_all(b"\n")
}

/// Gives up at an empty line once `heartbeat` is false.
pub fn receive<T: DeserializeOwned>(stream: impl io::Read, heartbeat: Heartbeat) -> io::Result<T> {
    let mut lines = io::BufReader::with_capacity(64 * 1024, stream).lines();
    let line = lines.find(|line| !line.as_ref().is_ok_and(String::is_empty) || !heartbeat());
    Ok(serde_json::from_str(&line.ok_or(io::ErrorKind::UnexpectedEof)??)?)
}
