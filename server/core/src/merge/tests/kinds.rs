//! Ways in which a merge by lines alone goes wrong: twins, copies, doubles and near-equal strings.

use super::*;

#[test]
fn same_line_added_beside_a_change() {
    lands(
        "py",
        "«def pay(user):\n⇒def pay(user, card):\n    user.balance -= FEE\n»    send(user)\n",
        "def pay(user):\n    user.balance -= FEE\n    send(user)\n",
        "def pay(user, card):\n    user.balance -= FEE\n    send(user)\n",
    );
}

#[test]
fn same_field_added_apart() {
    lands(
        "java",
        "class A {\n    private int size;\n«⇒    private Clock clock;\n»    private int rank;\n\n    void run() {}\n}\n",
        "class A {\n    private int size;\n    private int rank;\n    private Clock clock;\n\n    void run() {}\n}\n",
        "class A {\n    private int size;\n    private int rank;\n    private Clock clock;\n\n    void run() {}\n}\n",
    );
}

#[test]
fn both_wrap_a_block() {
    lands(
        "py",
        "def f(job):\n«    start(job)\n    work(job)\n    finish(job)\n⇒    with job.lock:\n        start(job, 1)\n        work(job)\n        finish(job)\n»",
        "def f(job):\n    with job.lock:\n        start(job)\n        work(job)\n        finish(job)\n",
        "def f(job):\n    with job.lock:\n        start(job, 1)\n        work(job)\n        finish(job)\n",
    );
}

#[test]
fn return_type_line_is_no_duplicate() {
    lands(
        "c",
        "static void\nfirst(void)\n{\n\tone();\n}\n\nstatic void\nsecond(void)\n{\n\ttwo();\n}\n\n«⇒static void\nyours(void)\n{\n\tdo_yours();\n}\n\n»int total;\n",
        "static void\nmine(void)\n{\n\tdo_mine();\n}\n\nstatic void\nfirst(void)\n{\n\tone();\n}\n\nstatic void\nsecond(void)\n{\n\ttwo();\n}\n\nint total;\n",
        "static void\nmine(void)\n{\n\tdo_mine();\n}\n\nstatic void\nfirst(void)\n{\n\tone();\n}\n\nstatic void\nsecond(void)\n{\n\ttwo();\n}\n\nstatic void\nyours(void)\n{\n\tdo_yours();\n}\n\nint total;\n",
    );
}

#[test]
fn block_moved_under_else() {
    lands(
        "py",
        "def send(req):\n    with open(req.path) as data:\n        set_type(req)\n«⇒        store(req, data)\n»        reply(req, data)\n",
        "def send(req):\n    if data := cached(req):\n        set_type(req)\n        reply(req, data)\n    else:\n        with open(req.path) as data:\n            set_type(req)\n            reply(req, data)\n",
        "def send(req):\n    if data := cached(req):\n        set_type(req)\n        reply(req, data)\n    else:\n        with open(req.path) as data:\n            set_type(req)\n            store(req, data)\n            reply(req, data)\n",
    );
}

#[test]
fn markdown_samples_define_nothing() {
    lands(
        "md",
        "# Guide\n\n## One\n\nFirst.\n\n## Two\n\nSecond.\n\n## Three\n\nThird.\n«⇒\n```go\nfunc main() {\n\tupload()\n}\n```\n»",
        "# Guide\n\n## One\n\nFirst.\n\n```go\nfunc main() {\n\tserve()\n}\n```\n\n## Two\n\nSecond.\n\n## Three\n\nThird.\n",
        "# Guide\n\n## One\n\nFirst.\n\n```go\nfunc main() {\n\tserve()\n}\n```\n\n## Two\n\nSecond.\n\n## Three\n\nThird.\n\n```go\nfunc main() {\n\tupload()\n}\n```\n",
    );
}

#[test]
fn pointer_functions_have_own_names() {
    lands(
        "c",
        "static void\nfirst(void)\n{\n\tone();\n}\n\nstatic void\nsecond(void)\n{\n\ttwo();\n}\n\n«⇒struct tree *\nyours(void)\n{\n\tdo_yours();\n}\n\n»int total;\n",
        "struct node *\nmine(void)\n{\n\tdo_mine();\n}\n\nstatic void\nfirst(void)\n{\n\tone();\n}\n\nstatic void\nsecond(void)\n{\n\ttwo();\n}\n\nint total;\n",
        "struct node *\nmine(void)\n{\n\tdo_mine();\n}\n\nstatic void\nfirst(void)\n{\n\tone();\n}\n\nstatic void\nsecond(void)\n{\n\ttwo();\n}\n\nstruct tree *\nyours(void)\n{\n\tdo_yours();\n}\n\nint total;\n",
    );
}

#[test]
fn two_version_bumps() {
    refused("txt", "«widget==2.14.0\n⇒widget==2.15.0\n»", "widget==2.14.1\n");
}

#[test]
fn same_item_added_at_two_ends() {
    refused("py", "«setup(name, size)\n⇒setup(verbose, name, size)\n»", "setup(name, size, verbose)\n");
}

#[test]
fn optional_semicolons_added() {
    lands("js", "start()\n«legacy()\n⇒»finish()\n", "start();\nlegacy();\nfinish();\n", "start();\nfinish();\n");
}

#[test]
fn insert_before_a_moved_method() {
    lands(
        "java",
        "class R {\n    /**\n     * First\n     */\n    int a() {\n        return aValue;\n    }\n\n«⇒    int n() {\n        return 1;\n    }\n\n»    /**\n     * Old way\n     */\n    int b() {\n        return bValue;\n    }\n\n    /**\n     * Third\n     */\n    int c() {\n        return cValue;\n    }\n\n    /**\n     * Last\n     */\n    int e() {\n        return eValue;\n    }\n\n}\n",
        "class R {\n    /**\n     * First\n     */\n    int a() {\n        return aValue;\n    }\n\n    /**\n     * Third\n     */\n    int c() {\n        return cValue;\n    }\n\n    /**\n     * Last\n     */\n    int e() {\n        return eValue;\n    }\n\n    /**\n     * Old way\n     */\n    int b() {\n        return bValue;\n    }\n\n}\n",
        "class R {\n    /**\n     * First\n     */\n    int a() {\n        return aValue;\n    }\n\n    int n() {\n        return 1;\n    }\n\n    /**\n     * Third\n     */\n    int c() {\n        return cValue;\n    }\n\n    /**\n     * Last\n     */\n    int e() {\n        return eValue;\n    }\n\n    /**\n     * Old way\n     */\n    int b() {\n        return bValue;\n    }\n\n}\n",
    );
}

#[test]
fn yaml_reindented_insert() {
    lands(
        "yml",
        "steps:\n  - name: one\n    run: a\n\n«⇒  - name: new\n    run: n\n\n»  - name: two\n    run: b\n",
        "steps:\n    - name: one\n      run: a\n\n    - name: two\n      run: b\n",
        "steps:\n    - name: one\n      run: a\n\n    - name: new\n      run: n\n\n    - name: two\n      run: b\n",
    );
}

#[test]
fn docstring_reindented() {
    lands(
        "py",
        "def f():\n«    \"\"\"Sum.\n\n        Adds up.\n    \"\"\"\n⇒»    return 1\n",
        "def f():\n    \"\"\"Sum.\n\n    Adds up.\n    \"\"\"\n    return 1\n",
        "def f():\n    return 1\n",
    );
}

#[test]
fn deleted_line_was_rewritten() {
    refused(
        "py",
        "import os\nfrom util import head\n«from util import warn\n⇒»\nwarn(os)\n",
        "from util import head, warn\nimport os\n\nwarn(os)\n",
    );
}

#[test]
fn new_line_exists_in_another_function() {
    refused(
        "py",
        "class Route:\n    def __init__(self, path):\n«        self.path = path.strip()\n⇒        self.path = path\n»        self.hits = 0\n",
        "class Route:\n    def __init__(self, path):\n        self.set_path(escape(path.strip()))\n        self.reset()\n\n    def set_path(self, path):\n        self.path = path\n\n    def reset(self):\n        self.hits = 0\n",
    );
}

#[test]
fn twin_line_after_a_wrap() {
    lands(
        "py",
        "def f(a):\n    x = get()\n    if a:\n        conn.«close⇒abort»()\n        return 1\n    work(a)\n    conn.close()\n    return 2\n",
        "def f(a):\n    with lock:\n        x = get()\n        if a:\n            conn.close()\n            return 1\n        work(a)\n        conn.close()\n        return 2\n",
        "def f(a):\n    with lock:\n        x = get()\n        if a:\n            conn.abort()\n            return 1\n        work(a)\n        conn.close()\n        return 2\n",
    );
}

#[test]
fn twin_key_after_reindent() {
    lands(
        "yaml",
        "web:\n    image: nginx\n    enabled: «true⇒false»\n    tls:\n        enabled: true\n        port: 443\n",
        "web:\n  image: nginx\n  enabled: true\n  tls:\n    enabled: true\n    port: 443\n",
        "web:\n  image: nginx\n  enabled: false\n  tls:\n    enabled: true\n    port: 443\n",
    );
}

#[test]
fn object_was_copied() {
    lands(
        "json",
        "{\n  \"prod\": {\n    \"host\": \"a\",\n    \"port\": 80,\n    \"replicas\": «2⇒9»\n  }\n}\n",
        "{\n  \"prod\": {\n    \"host\": \"b\",\n    \"port\": 80,\n    \"replicas\": 2\n  },\n  \"staging\": {\n    \"host\": \"a\",\n    \"port\": 80,\n    \"replicas\": 2\n  }\n}\n",
        "{\n  \"prod\": {\n    \"host\": \"b\",\n    \"port\": 80,\n    \"replicas\": 9\n  },\n  \"staging\": {\n    \"host\": \"a\",\n    \"port\": 80,\n    \"replicas\": 2\n  }\n}\n",
    );
}

#[test]
fn twin_subsection() {
    lands(
        "md",
        "## Linux\n### Install\nRun apt.\n### Check\nRun app --version.\n«⇒On Ubuntu, log in again first.\n»",
        "## Linux\n### Install\nRun apt.\n### Check\nRun app --version.\n\n## Windows\n### Install\nRun winget.\n### Check\nRun app --version.\n",
        "## Linux\n### Install\nRun apt.\n### Check\nRun app --version.\nOn Ubuntu, log in again first.\n\n## Windows\n### Install\nRun winget.\n### Check\nRun app --version.\n",
    );
}

#[test]
fn space_in_a_string_is_no_repeat() {
    refused("py", "A = 1\nB = 2\nC = 3\nD = 4\n«⇒SEP = \" \"\n»", "A = 1\nSEP = \"\"\nB = 2\nC = 3\nD = 4\n");
}

#[test]
fn two_strings_in_a_list() {
    lands(
        "py",
        "X = [\n    \"a\",\n«⇒    \"login\",\n»]\n",
        "X = [\n    \"a\",\n    \"log in\",\n]\n",
        "X = [\n    \"a\",\n    \"log in\",\n    \"login\",\n]\n",
    );
}

#[test]
fn indentation_is_no_repeat() {
    refused(
        "py",
        "A = 1\n«⇒\n\ndef g(xs):\n    for x in xs:\n        a(x)\n        b()\n»\n\ndef z():\n    pass\n",
        "A = 1\n\n\ndef z():\n    pass\n\n\ndef g(xs):\n    for x in xs:\n        a(x)\n    b()\n",
    );
}

#[test]
fn both_add_json_key() {
    refused(
        "json",
        "{\n  \"a\": 1,\n«⇒  \"k\": 8,\n»  \"b\": 2,\n  \"z\": 0\n}\n",
        "{\n  \"a\": 1,\n  \"b\": 2,\n  \"k\": 9,\n  \"z\": 0\n}\n",
    );
}

#[test]
fn both_add_java_method() {
    refused(
        "java",
        "class A {\n  int a() {\n    return 1;\n  }\n«⇒  int k() {\n    return 8;\n  }\n»  int b() {\n    return 2;\n  }\n}\n",
        "class A {\n  int a() {\n    return 1;\n  }\n  int b() {\n    return 2;\n  }\n  int k() {\n    return 9;\n  }\n}\n",
    );
}

#[test]
fn both_add_c_function() {
    refused(
        "c",
        "int a(void) {\n  return 1;\n}\n«⇒int k(void) {\n  return 8;\n}\n»int b(void) {\n  return 2;\n}\n",
        "int a(void) {\n  return 1;\n}\nint b(void) {\n  return 2;\n}\nint k(void) {\n  return 9;\n}\n",
    );
}

#[test]
fn both_add_import_one_adds_constant() {
    lands(
        "py",
        "import a\n«⇒import c\n»\ndef f(): pass\n",
        "import a\nimport b\n\nG = 1\n\ndef f(): pass\n",
        "import a\nimport b\nimport c\n\nG = 1\n\ndef f(): pass\n",
    );
}

#[test]
fn import_stays_with_imports() {
    lands(
        "py",
        "import a\n«⇒import c\n»\ndef f(): pass\n",
        "import a\n\nG = 1\n\ndef f(): pass\n",
        "import a\nimport c\n\nG = 1\n\ndef f(): pass\n",
    );
}

#[test]
fn each_branch_of_a_type_has_its_own_members() {
    let branch = |more: &str| format!("{{\n{more}      key: K\n    }}");
    let text =
        |one: &str, other: &str| format!("type A<P> = P extends never\n  ? {}\n  : {}\n", branch(one), branch(other));
    let member = "      client: C\n";
    lands("ts", &text("", &format!("«⇒{member}»")), &text(member, ""), &text(member, member));
}

#[test]
fn a_bracket_left_open_in_one_function_does_not_hide_a_name_defined_twice() {
    let marked = "fn a() {\n    one();\n}\n«⇒fn k() { 8 }\n»fn b() {}\nfn c() {}\nfn d() {\n    two();\n}\n";
    refused("rs", marked, "fn a() {\n    one();\n}\nfn b() {}\nfn k() { 9 }\nfn c() {}\nfn d() {\n    two(;\n}\n");
}

#[test]
fn a_word_added_in_two_places_of_a_line_is_not_doubled() {
    refused("rst", "Ann, «⇒Bob, »Cy, Dee, Eve\n", "Ann, Cy, Dee, Bob, Eve\n");
}

#[test]
fn the_numbers_of_a_tuple_are_one_version() {
    refused("py", "VERSION = (2, «14⇒15», 0)\n", "VERSION = (2, 14, 1)\n");
}

#[test]
fn what_we_move_does_not_come_back_if_they_deleted_it() {
    refused("py", "«def f():\n    a\n⇒»def g():\n    b\n«⇒def f():\n    a\n»", "def g():\n    b\n");
}

#[test]
fn an_entry_does_not_follow_its_neighbour_under_another_heading() {
    refused("md", "## Next\n\n- a\n«⇒- ours\n»\n## 1.0\n\n- z\n", "## Next\n\n## 1.1\n\n- a\n\n## 1.0\n\n- z\n");
}

#[test]
fn two_new_cases_may_end_alike() {
    let switch =
        |more: &str| format!("void f(int x) {{\n\tswitch (x) {{\n\tcase 1:\n\t\ta();\n\t\tbreak;\n{more}\t}}\n}}\n");
    let case = |number: usize, call: &str| format!("\tcase {number}:\n\t\t{call}();\n\t\tbreak;\n");
    let marked = switch(&format!("«⇒{}»", case(2, "b")));
    lands("c", &marked, &switch(&case(3, "c")), &switch(&(case(3, "c") + &case(2, "b"))));
    refused("c", &marked, &switch(&case(2, "c")));
}

#[test]
fn one_requirement_is_not_given_two_ways() {
    refused("txt", "a==1\n«⇒k==1\n»b==1\nc==1\n", "a==1\nb==1\nc==1\nk>=2\n");
}

#[test]
fn a_wrapped_line_is_already_there_in_a_joined_one() {
    already_there(
        "rs",
        "fn f() -> A {\n    new(a)\n«⇒        .limit(b)\n»}\n",
        "fn f() -> A {\n    new(a).limit(b)\n}\n",
    );
}

#[test]
fn new_lines_may_part_a_symbol_from_the_comment_above_it() {
    lands(
        "py",
        "# Generated.\n«⇒\nALL = []\n\n»A = f( 1 )\n",
        "# Generated.\nA = f(1)\n",
        "# Generated.\n\nALL = []\n\nA = f(1)\n",
    );
}
