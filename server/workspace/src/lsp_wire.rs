//! What stet needs both as a language server and as a client of one: LSP's framing, and a path's URI.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use ls_types::Uri;

/// The next message's body. `None` at the end of input, where the framing is lost, or past `most_bytes`.
pub fn read(input: &mut impl BufRead, most_bytes: u64) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(1024).read_until(b'\n', &mut line).ok().filter(|_| line.ends_with(b"\n"))?;
        match String::from_utf8_lossy(&line).trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => length = value.trim().parse().ok(),
            None if length.is_some() => break,
            _ => {}
        }
    }
    let length: u64 = length.filter(|&length| length <= most_bytes)?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(body)
}

pub fn write(output: &mut impl Write, body: &[u8]) -> io::Result<()> {
    write!(output, "Content-Length: {}\r\n\r\n", body.len())?;
    output.write_all(body)?;
    output.flush()
}

pub fn uri(path: &Path) -> String {
    Uri::from_file_path(path).map(|uri| uri.as_str().to_owned()).unwrap_or_default()
}
