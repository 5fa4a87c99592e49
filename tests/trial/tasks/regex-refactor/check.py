import re

from calls import FILES, OLD_CALL
from support import original, read, run_rust


def squeezed(code: str) -> str:
    """Without what a call may or may not have: spaces, brackets and a last comma."""
    return re.sub(r"[\s(),]", "", code)


for path in FILES:
    calls = [squeezed(call.expand(r"\1\2..=\3")) for call in OLD_CALL.finditer(original(path))]
    now = squeezed(read(path))
    assert not (missing := {call for call in calls if now.count(call) < calls.count(call)}), missing
    assert not OLD_CALL.search(read(path)), path

program = """
use regex_syntax::hir::*;
fn main() {
    let (letters, bytes) = (ClassUnicodeRange::new('z'..='a'), ClassBytesRange::new(1..=9));
    assert_eq!((letters.start(), letters.end(), bytes.start(), bytes.end()), ('a', 'z', 1, 9));
    assert_eq!(regex_syntax::parse("[b-dx]").unwrap().to_string(), "[b-dx]");
}
"""
run_rust("regex_syntax", "2021", program, '--cfg=feature="std"', "-Dunused_imports", "-Dunused_parens")
