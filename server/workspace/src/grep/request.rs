//! grep's options: ripgrep's, and those that grep's users type by habit.

use serde::Deserialize;
use stet_core::words::is_word;

#[derive(Debug, Clone, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
#[command(args_override_self = true)]
pub struct GrepRequest {
    /// A regular expression, as in ripgrep
    #[arg(required_unless_present = "patterns", default_value = "", hide_default_value = true)]
    pub pattern: String,
    #[arg(value_name = "PATH")]
    #[serde(default, alias = "path")]
    pub paths: Vec<String>,
    /// A pattern, of which there may be several. Every other argument is then a path
    #[arg(short = 'e', long = "regexp", value_name = "PATTERN", allow_hyphen_values = true)]
    #[serde(skip)]
    pub patterns: Vec<String>,
    /// Show the whole function round each match
    #[arg(short = 'W', long = "function-context", alias = "whole")]
    #[serde(default, alias = "function_context")]
    pub whole: bool,
    /// Leave out matches in comments, strings and prose
    #[arg(long)]
    #[serde(default)]
    pub code: bool,
    /// Ignore case
    #[arg(short, long)]
    #[serde(default)]
    pub ignore_case: bool,
    /// Ignore case if the pattern has no capital
    #[arg(short = 'S', long)]
    #[serde(default)]
    pub smart_case: bool,
    /// Match whole words only
    #[arg(short, long = "word-regexp")]
    #[serde(default, alias = "word_regexp")]
    pub word: bool,
    /// Match whole lines only
    #[arg(short = 'x', long = "line-regexp")]
    #[serde(default, alias = "line_regexp")]
    pub whole_line: bool,
    /// Take the pattern as literal text
    #[arg(short = 'F', long = "fixed-strings")]
    #[serde(default, alias = "fixed_strings")]
    pub fixed: bool,
    /// Let a match span lines
    #[arg(short = 'U', long)]
    #[serde(default)]
    pub multiline: bool,
    /// Show the lines that do not match
    #[arg(short = 'v', long = "invert-match")]
    #[serde(default, alias = "invert_match")]
    pub invert: bool,
    /// Show N lines round each match
    #[arg(short = 'C', long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub context: usize,
    /// Show N lines after each match
    #[arg(short = 'A', long = "after-context", value_name = "N")]
    #[serde(alias = "after_context")]
    pub after: Option<usize>,
    /// Show N lines before each match
    #[arg(short = 'B', long = "before-context", value_name = "N")]
    #[serde(alias = "before_context")]
    pub before: Option<usize>,
    /// Take at most N lines of each file
    #[arg(short, long, value_name = "N")]
    pub max_count: Option<usize>,
    /// List only the files that match
    #[arg(short = 'l', long = "files-with-matches")]
    #[serde(default, alias = "files_with_matches")]
    pub files_only: bool,
    /// List the files that match, with how many of their lines do
    #[arg(short, long)]
    #[serde(default)]
    pub count: bool,
    /// Search only files that match GLOB, or with a leading ! those that do not
    #[arg(short, long = "glob", visible_alias = "include", value_name = "GLOB")]
    #[serde(default, alias = "glob", alias = "include")]
    pub globs: Vec<String>,
    /// Leave out files and folders that match GLOB
    #[arg(long, visible_alias = "exclude-dir", value_name = "GLOB")]
    #[serde(default, alias = "exclude_dir")]
    pub exclude: Vec<String>,
    /// Search only files of one of ripgrep's types, such as py or rust
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    #[serde(default, alias = "type")]
    pub types: Vec<String>,
    /// Leave out files of that type
    #[arg(short = 'T', long, value_name = "TYPE")]
    #[serde(default)]
    pub type_not: Vec<String>,
    /// Include hidden files that git does not track
    #[arg(long)]
    #[serde(default)]
    pub hidden: bool,
    /// Include ignored files that git does not track
    #[arg(short = 'u', long)]
    #[serde(default)]
    pub no_ignore: bool,
    /// Only whole lines can be edited, so this brings a note and nothing else. Refusing it would cost a call.
    #[arg(short, long, hide = true)]
    #[serde(skip)]
    pub only_matching: bool,
    /// What grep users type by habit, and stet does anyway.
    #[arg(
        short = 'n',
        short_aliases = ['r', 'R', 'E', 'H', 'I', 's', 'P', 'N'],
        long = "line-number",
        aliases = ["recursive", "extended-regexp", "with-filename", "heading", "no-heading", "pcre2"],
        hide = true,
        action = clap::ArgAction::Count
    )]
    #[serde(skip)]
    pub habits: u8,
    /// The same, for those that take a value.
    #[arg(long = "color", aliases = ["colour", "max-columns"], short = 'M', hide = true)]
    #[serde(skip)]
    pub habit_value: Option<String>,
}

impl GrepRequest {
    pub fn all_patterns(&self) -> &[String] {
        if self.patterns.is_empty() { std::slice::from_ref(&self.pattern) } else { &self.patterns }
    }

    pub fn all_paths(&self) -> Vec<&str> {
        let first = Some(&self.pattern).filter(|word| !word.is_empty() && !self.patterns.is_empty());
        let paths: Vec<&str> = first.into_iter().chain(&self.paths).map(String::as_str).collect();
        if paths.is_empty() { vec!["."] } else { paths }
    }

    pub fn lists_files(&self) -> bool {
        self.files_only || self.count
    }

    pub(super) fn is_in_grep_syntax(&self) -> bool {
        !self.fixed && self.all_patterns().iter().any(|pattern| pattern.contains(r"\|"))
    }

    /// What was likely meant by a pattern that is invalid or matches nothing, and the note that says so.
    ///
    /// ```text
    /// load\|save(      load|save\(       as grep reads it
    /// load(|save(      load\(|save\(     calls, not groups
    /// {\n\s*pass       the same, with -U
    /// ```
    pub(super) fn respelled(&self, is_valid: bool) -> Option<(Self, &'static str)> {
        let has = |test: &dyn Fn(&str) -> bool| !self.fixed && self.all_patterns().iter().any(|each| test(each));
        let has_call = |pattern: &str| pattern.match_indices('(').any(|(at, _)| pattern[..at].ends_with(is_word));
        if self.is_in_grep_syntax() {
            Some((self.with_swapped("|(){}+?"), r"(took a\|b as grep does; here it is a|b)"))
        } else if has(&|pattern| pattern.contains(r"\n")) && !self.multiline {
            Some((Self { multiline: true, ..self.clone() }, "(searched across lines, as -U does)"))
        } else {
            // Without its brackets, `import (a|b)` would match any `a` or `b`.
            let has_choice = is_valid && has(&|pattern| pattern.contains('|'));
            (has(&has_call) && !has_choice)
                .then(|| (self.with_swapped("(){}"), r"(took brackets as text; here that is \( and \))"))
        }
    }

    /// The same request, with these marks escaped where they were bare, and bare where they were escaped.
    fn with_swapped(&self, marks: &str) -> Self {
        let swap = |pattern: String, mark: char| {
            let escaped = format!("\\{mark}");
            let pieces = pattern.split(&escaped).map(|piece| piece.replace(mark, &escaped));
            pieces.collect::<Vec<_>>().join(&mark.to_string())
        };
        let patterns = self.all_patterns().iter().map(|pattern| marks.chars().fold(pattern.clone(), swap)).collect();
        let paths = self.all_paths().into_iter().map(String::from).collect();
        Self { pattern: String::new(), patterns, paths, ..self.clone() }
    }
}
