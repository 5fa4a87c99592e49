//! Meeting sed and shell habits halfway, where there is one sensible reading. Each reading taken leaves a note.

mod lines;
mod patterns;

pub use lines::is_comment;
