//! Line numbers from another version of the file than the one that the header names.
