from support import replace

anchor = "            self.nulls_first = None\n"
mended = "        elif self.nulls_last:\n            self.nulls_first, self.nulls_last = True, None\n"
replace("django/db/models/expressions.py", anchor, anchor + mended)
