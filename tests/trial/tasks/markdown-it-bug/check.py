import json

from support import changed, output

LOOSE = {"- a\n-\n- c": False, "1.\n2. b": False, "- a\n\n- b": True, "- a\n-\n\n- c": True, "- a\n- b\n\n": False}
LOOSE["> - a\n> -\n> - c"] = False
LINKS = ["[a b\nc  d]\n\n[a b c d]: /u", "![x][a b c]\n\n[a\tb\n c]: /u"]
program = """
import markdownit from './index.mjs'
console.log(JSON.stringify(JSON.parse(process.argv[1]).map(text => markdownit().render(text))))
"""
texts = [*LOOSE, *LINKS]
pages = dict(
    zip(texts, json.loads(output("node", "--input-type=module", "-e", program, json.dumps(texts))), strict=True)
)
for text, loose in LOOSE.items():
    assert ("<p>" in pages[text]) == loose, pages[text]
for text in LINKS:
    assert '="/u"' in pages[text], pages[text]
assert "repro.mjs" not in changed()
