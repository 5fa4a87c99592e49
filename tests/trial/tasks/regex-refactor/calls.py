import re

#: All calls but one, whose arguments have brackets of their own. The compiler checks that one.
OLD_CALL = re.compile(r"(Class(?:Unicode|Bytes)Range::new)\(\s*([^,()]+),\s*([^,()\s][^,()]*?),?\s*\)")
FILES = ["src/hir/mod.rs", "src/hir/translate.rs", "src/unicode.rs"]
