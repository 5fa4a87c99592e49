//! Makes random actions from a small grammar. `«name»` stands for one of that rule's choices.

use fastrand::Rng;

/// Choices have ` ¦ ` between them.
const RULES: &[(&str, &str)] = &[
    (
        "action",
        "«move» ¦ «move» ¦ «change» ¦ «change» ¦ «change» ¦ «change» ¦ «visual» ¦ «visual» ¦ «ex» ¦ «ex» ¦ «sub» ¦ «other»",
    ),
    ("n", " ¦  ¦  ¦  ¦ 2 ¦ 3 ¦ 7"),
    ("char", "e ¦ t ¦ s ¦ ( ¦ ) ¦ , ¦ . ¦ _ ¦ \" ¦ é ¦ 本 ¦ :"),
    (
        "step",
        "«n»h ¦ «n»l ¦ «n»j ¦ «n»k ¦ «n»w ¦ «n»w ¦ «n»b ¦ «n»e ¦ «n»ge ¦ «n»W ¦ «n»B ¦ «n»E ¦ «n»gE ¦ 0 ¦ ^ ¦ «n»$ ¦ g_ ¦ 9| ¦ 20| \
        ¦ «n»f«char» ¦ F«char» ¦ «n»t«char» ¦ T«char» ¦ «n»; ¦ , ¦ % ¦ «n»{ ¦ «n»} ¦ «n»+ ¦ «n»- ¦ «n»_",
    ),
    ("motion", "«step» ¦ «step» ¦ «step» ¦ «step» ¦ «step» ¦ «jump»"),
    (
        "jump",
        "gg ¦ G ¦ «line»G ¦ 'a ¦ `a ¦ «n»n ¦ N ¦ /«pattern»<CR> ¦ ?«pattern»<CR> ¦ /«word»/«offset»<CR> ¦ [( ¦ ]) ¦ [{ ¦ ]}",
    ),
    ("offset", "e ¦ e+1 ¦ e-1 ¦ s+2 ¦ b-1 ¦ +1 ¦ -1 ¦ 0"),
    (
        "move",
        "«motion» ¦ «motion» ¦ «step»«step» ¦ /«pattern» ¦ ?«pattern» ¦ «n»* ¦ # ¦ g* ¦ «line»G«n»w ¦ «n»<Space> ¦ 50%",
    ),
    (
        "object",
        "«n»iw ¦ «n»aw ¦ iW ¦ aW ¦ i\" ¦ a\" ¦ i' ¦ a' ¦ «n»i( ¦ «n»a) ¦ ib ¦ i[ ¦ a] ¦ i{ ¦ aB ¦ i> ¦ a> ¦ «n»ip ¦ «n»ap ¦ it ¦ at",
    ),
    ("target", "«motion» ¦ «motion» ¦ «object»"),
    ("register", " ¦  ¦  ¦  ¦  ¦ \"a ¦ \"b ¦ \"A ¦ \"_"),
    ("source", " ¦  ¦  ¦  ¦ \"a ¦ \"b ¦ \"0 ¦ \"1 ¦ \"2 ¦ \"-"),
    ("text", "x ¦ new_name ¦ été ¦ 日本 ¦ a, b ¦ f(x) ¦ one<CR>two ¦ <lt>T> ¦ 42"),
    ("typed", "«text» ¦ «text»<Esc>"),
    (
        "change",
        "«register»d«target» ¦ «register»d«target» ¦ c«target»«typed» ¦ c«target»«typed» ¦ «register»y«target» ¦ >«target» ¦ <lt>«target» \
        ¦ gu«target» ¦ gU«target» ¦ g~«target» ¦ «register»«n»dd ¦ «register»«n»yy ¦ «n»cc«typed» ¦ «n»>> ¦ «n»<lt><lt> ¦ gUU ¦ g~~ ¦ «small» ¦ «small» \
        ¦ «small» ¦ «small» ¦ «insert» ¦ «insert» ¦ «put» ¦ «put» ¦ «put» ¦ dv«step» ¦ dV«step» ¦ /«word»<CR>cgn«typed»",
    ),
    (
        "small",
        "«n»x ¦ «n»X ¦ «n»s«typed» ¦ S«typed» ¦ C«typed» ¦ «n»D ¦ Y ¦ «n»r«char» ¦ r<CR> ¦ «n»R«typed» ¦ «n»~ ¦ «n»J ¦ «n»gJ ¦ «n»<C-a> ¦ «n»<C-x>",
    ),
    (
        "insert",
        "«n»i«typed» ¦ I«typed» ¦ «n»a«typed» ¦ A«typed» ¦ «n»o«typed» ¦ «n»O«typed» ¦ o<Esc> ¦ gI«typed» ¦ O    «typed»",
    ),
    ("put", "«source»«n»p ¦ «source»«n»P ¦ gp ¦ gP ¦ «block»y«step»«n»gp ¦ «block»y«step»P`]"),
    ("select", "v«target» ¦ v«step»«step» ¦ V«motion» ¦ V ¦ v ¦ v«step»o«step» ¦ viw«n»aw"),
    ("block", "<C-v>«n»j«n»l ¦ <C-v>«n»j«n»e ¦ <C-v>«n»k ¦ <C-v>«n»j$ ¦ <C-v>«n»jb"),
    (
        "use",
        "«register»d ¦ x ¦ «register»y ¦ y ¦ c«typed» ¦ «n»> ¦ <lt> ¦ u ¦ U ¦ ~ ¦ J ¦ gJ ¦ r«char» ¦ «source»p ¦ P ¦ D ¦ Y ¦ <Esc> ¦ <C-a> ¦ g<C-a> ¦ :s/«word»/y/e",
    ),
    (
        "visual",
        "«select»«use» ¦ «select»«use» ¦ «select»«use» ¦ «block»«use» ¦ «block»I«typed» ¦ «block»A«typed» ¦ «select»<Esc>jgv«use»",
    ),
    ("other", "«n». ¦ . ¦ j. ¦ w. ¦ u ¦ u ¦ u<C-r> ¦ mb ¦ `b ¦ & ¦ qq«edit»«step»q ¦ qq«edit»jq«n»@q ¦ @q"),
    ("edit", "x ¦ dw ¦ A;<Esc> ¦ I# <Esc> ¦ ciwé_x<Esc> ¦ >> ¦ yyp ¦ J ¦ ~ ¦ dd ¦ f(D"),
    ("address", "«line» ¦ «line» ¦ . ¦ $ ¦ .+1 ¦ -2 ¦ $-3 ¦ 'a ¦ /«word»/ ¦ ?«word»? ¦ /«word»/+1"),
    ("range", " ¦  ¦ % ¦ «address» ¦ «address»;+2 ¦ .,+3 ¦ 2,$ ¦ 1,«address» ¦ .;/«word»/"),
    (
        "ex",
        ":«address» ¦ :«range»«command» ¦ :«range»«command» ¦ :«range»«command» ¦ :g/«pattern»/«each» ¦ :v/«word»/«each» ¦ :«range»normal «edit» \
        ¦ :%sort«order» ¦ :.,$sort«order» ¦ :«address»«adding»\n  «word» é\nsecond\n. ¦ :«range»y|«address»pu ¦ :«line»kb",
    ),
    ("adding", "a ¦ i ¦ c"),
    ("order", " ¦ ! ¦  u ¦  i ¦  n ¦ ! n ¦  /\\s*/ ¦  /\\a\\+/ r"),
    ("command", "d ¦ d a ¦ d 2 ¦ y ¦ y b ¦ pu ¦ pu! a ¦ m«address» ¦ m0 ¦ t«address» ¦ t0 ¦ j ¦ j! ¦ > ¦ >> ¦ <lt>"),
    ("each", "d ¦ m0 ¦ t. ¦ m$ ¦ j ¦ > ¦ s/«pattern»/«replacement»/e ¦ s//«replacement»/ge ¦ normal «edit» ¦ y A"),
    (
        "sub",
        ":%s/«pattern»/«replacement»/«flags» ¦ :%s/«pattern»/«replacement»/«flags» ¦ :.,$s#«pattern»#«replacement»#«flags» ¦ :s/«pattern»/«replacement»/ \
        ¦ :%s/\\(«piece»\\)\\(«piece»\\)/«groups»/«flags» ¦ :%s/\\v(\\w+)(\\W{1,2})/«groups»/«flags» ¦ :%s//«replacement»/ ¦ :%&& ¦ :%s/«word»/y/|s/y/z/",
    ),
    ("flags", " ¦ g ¦ g ¦ gi ¦ e"),
    ("replacement", " ¦ y ¦ [&] ¦ \\U&\\Ex ¦ \\u& ¦ a\\rb ¦ é\\&\\t ¦ ~z ¦ \\L\\0"),
    ("groups", "\\2\\1 ¦ \\u\\1-\\U\\2 ¦ \\2\\r\\1"),
    (
        "piece",
        "«word» ¦ «word» ¦ \\w\\+ ¦ \\s* ¦ \\d\\+ ¦ [a-f]\\{2} ¦ [^ (]\\+ ¦ . ¦ \\u\\l* ¦ \\S\\{-1,} ¦ [[:punct:]] ¦ , \\= ¦ \\a\\{3,5}",
    ),
    (
        "pattern",
        "«word» ¦ «word» ¦ «word» ¦ «piece»«piece» ¦ ^«piece» ¦ «piece»$ ¦ ^ ¦ $ ¦ ^$ ¦ \\<«word»\\> ¦ \\<\\l ¦ \\c«word» ¦ «word»\\|«word» ¦ «word»\\zs. \
        ¦ \\w\\+\\ze( ¦ (.\\{-}) ¦ \\v(if|in|«word»)> ¦ \\V( ¦ \\M.«word» ¦ \\(\\l\\)\\1 ¦ \\(«word»\\)\\@<=. ¦ \\w\\(,\\)\\@= ¦ e\\%(r\\)\\@! ¦ \\(\\s\\)\\@<!( \
        ¦ ,\\n\\s* ¦ \\n\\n ¦ ^\\n ¦ (\\_.\\{-}) ¦ «word»\\_s\\+ ¦ \\n ¦ x* ¦ \\%^. ¦ .\\%$",
    ),
];

pub struct Maker<'a> {
    pub rng: &'a mut Rng,
    pub words: Vec<&'a str>,
    pub line_count: usize,
}

impl Maker<'_> {
    pub fn make(&mut self, rule: &str) -> String {
        match rule {
            "word" => return self.rng.choice(&self.words).unwrap_or(&"e").to_string(),
            "line" => return self.rng.usize(1..=self.line_count).to_string(),
            _ => {}
        }
        let choices: Vec<&str> = RULES.iter().find(|each| each.0 == rule).unwrap().1.split(" ¦ ").collect();
        let parts = self.rng.choice(choices).unwrap().split(['«', '»']).enumerate();
        parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { self.make(part) }).collect()
    }
}

/// The keys that a person would press for an action. The driver ends an open insert.
pub fn keys(action: &str) -> String {
    let names = [
        ("<Esc>", "\x1b"),
        ("<CR>", "\r"),
        ("<C-a>", "\x01"),
        ("<C-x>", "\x18"),
        ("<C-r>", "\x12"),
        ("<C-v>", "\x16"),
        ("<Space>", " "),
        ("\n", "\r"),
        ("<lt>", "<"),
    ];
    let is_command_line = action.starts_with(':')
        || action.contains(":s/")
        || (action.starts_with(['/', '?']) && !action.contains("<CR>"));
    // On a command line, `<C-v>` makes the `<Esc>` part of the text.
    let action = if action.starts_with(':') { action.replace("<Esc>", "<C-v><Esc>") } else { action.to_owned() };
    names.iter().fold(action, |keys, (name, key)| keys.replace(name, key)) + if is_command_line { "\r" } else { "" }
}
