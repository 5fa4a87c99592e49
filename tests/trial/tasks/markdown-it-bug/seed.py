from support import replace, write

replace("lib/rules_block/list.mjs", "(state.line - nextLine) > 1 && ", "contentStart >= max || ")
replace("lib/common/utils.mjs", r"trim().replace(/\s+/g, ' ')", r"trim().replace(/\s+/, ' ')")
write(
    "repro.mjs",
    """\
import markdownit from './index.mjs'

const list = markdownit().render('- a\\n-\\n- c\\n')
const link = markdownit().render('[the user\\nguide]\\n\\n[the user guide]: /guide\\n')
if (list.includes('<p>')) { console.log(list); process.exitCode = 1 }
if (!link.includes('<a ')) { console.log(link); process.exitCode = 1 }
""",
)
