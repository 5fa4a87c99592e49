from support import replace

replace("lib/rules_block/list.mjs", "= contentStart >= max || ", "= state.line - nextLine > 1 && ")
replace("lib/common/utils.mjs", r"replace(/\s+/, ' ')", r"replace(/\s+/g, ' ')")
