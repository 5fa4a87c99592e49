from support import replace


def before(path: str, anchor: str, new: str) -> None:
    replace(f"src/{path}.rs", anchor, new + anchor)


before("lib", "/// # Op::Wildcard\n", "/// # Op::NotEqual\n/// - what `=` does not match\n///\n")
before("lib", "    Wildcard,\n", "    NotEqual,\n")
before(
    "lib",
    "impl Comparator {",
    """\
impl VersionReq {
    /// Rules out one version.
    pub fn exclude(&mut self, version: &Version) {
        let (minor, patch, pre) = (Some(version.minor), Some(version.patch), version.pre.clone());
        self.comparators.push(Comparator { op: Op::NotEqual, major: version.major, minor, patch, pre });
    }
}

""",
)
before("display", "Op::Tilde =>", 'Op::NotEqual => "!=",\n')
before("eval", "Op::Tilde =>", "Op::NotEqual => !matches_exact(cmp, ver),\n")
before("error", "    ExcessiveComparators,\n", "    LoneBang,\n")
before(
    "error",
    "ErrorKind::ExcessiveComparators =>",
    "ErrorKind::LoneBang => formatter.write_str(\"expected '=' after '!'\"),\n",
)
before("parse", "if bytes.first() == Some(&b'~')", 'if input.starts_with("!=") { (Op::NotEqual, &input[2..]) } else ')
before(
    "parse",
    "    let (mut op, text) =",
    """if input.starts_with('!') && !input.starts_with("!=") { return Err(Error::new(ErrorKind::LoneBang)); }\n""",
)
