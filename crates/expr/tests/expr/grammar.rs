//! Random expressions, most of them well typed.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

/// Each sort has a letter, leaves and compounds, parted by `;`. `@S` is a slot for sort `S`.
/// The sorts: String, Number, Bool, List of strings, Map of strings, Anything.
const SORTS: [(char, &str, &str); 6] = [
    (
        'S',
        r#""";"a";"b";"a b";" x ";"a,b";"1";"true";"é\n";"aba""#,
        r#""p-${@S}";"${@S} ${@N}";" ${@S}\n";"%{ if @B }${@S}%{ else }-%{ endif }!";"<%{ for x in @L }${x},%{ endfor }>";(@B ? @S : @S);upper(@S);title(@S);trimspace(@S);chomp(@S);trim(@S, "a ");trimprefix(@S, "p-");trimsuffix(@S, "a");replace(@S, "a", @S);replace(@S, "p-a", "_");replace(@S, "/[ab]/", "$0$0");join(@S, @L);format("%s=%v|%3s", @S, @N, @S);format("%d", @N);indent(2, @S);substr(@S, @N, 2);strrev(@S);coalesce(@S, @S, "z");lookup(@M, @S, @S);try(@M.a, @S);try(@L[@N], "none");element(concat(@L, ["e"]), @N);jsonencode(@A);base64encode(@S);md5(@S);tostring(@N);urlencode(@S)"#,
    ),
    (
        'N',
        "0;1;2;3;0.5;10",
        "(@N + @N);(@N - @N);(@N * @N);(@N / 3);(@N % 2);(-@N);length(@L);length(@S);length(@M);max(@N, @N);floor(@N);abs(@N);sum([@N, @N]);(@B ? @N : @N);try(tonumber(@S), @N);try(index(@L, @S), 9)",
    ),
    (
        'B',
        "true;false",
        r#"(@B && @B);(@B || @B);(!@B);(@S == @S);(@A == @A);(@S != null);(@L == @L);(@N < @N);contains(@L, @S);startswith(@S, @S);endswith(@S, "a");strcontains(@S, "a");alltrue([@B, @B]);anytrue([@B, @B]);can(@A.a);can(@L[1]);can(regex("a", @S))"#,
    ),
    (
        'L',
        r#"[];["a"];["b", "a", "b"]"#,
        r#"[@S];[@S, @S];concat(@L, @L);compact(@L);distinct(@L);sort(@L);reverse(@L);flatten([@L, [@L]]);split(",", @S);keys(@M);values(@M);tolist(toset(@L));tolist(setunion(@L, @L));tolist(setsubtract(@L, @L));[for x in @L : "${x}${@S}"];[for x in @L : x if @B];[for x in toset(@L) : x];formatlist("%s-%s", @L, @S);coalescelist(@L, ["c"]);(@B ? @L : @L);[{ a = @S }, { a = @S }][*].a;try(slice(@L, 0, 1), [])"#,
    ),
    (
        'M',
        r#"{};{ a = "x" };{ b = "y", a = "" }"#,
        r#"{ a = @S };{ a = @S, (@S) = @S };{ (@S) = @S, b = @S };merge(@M, @M);tomap(@M);{ for k, v in @M : k => upper(v) if @B };{ for x in distinct(@L) : x => @S };zipmap([@S, "k"], [@S, @S]);(@B ? @M : @M)"#,
    ),
    (
        'A',
        "null;1;true;[];{}",
        r#"@S;@N;@B;@L;@M;[@A, @A];{ a = @A, b = @A };{ a = @A };(@B ? @A : @A);try(@A.a, @A);try(@A[0], @A);tolist([@A, @A]);tomap({ a = @A, b = @A });toset([@A, @A]);coalesce(@A, @A);jsondecode(jsonencode(@A));yamldecode(yamlencode(@A));merge({ a = @A }, @M);flatten([@A, @A]);setproduct(@L, [@N]);lookup({ a = @A }, @S, @A);chunklist(@L, 2)"#,
    ),
];

/// The letters of the sorts that have an input, which is named `in_` and that letter.
pub const INPUTS: [char; 5] = ['S', 'N', 'B', 'L', 'M'];

pub struct Grammar {
    pub random: StdRng,
    /// Whether a leaf may be an input.
    pub with_inputs: bool,
}

impl Grammar {
    pub fn leaf(&mut self, sort: char) -> String {
        self.pick(SORTS.iter().find(|row| row.0 == sort).unwrap().1).to_owned()
    }

    pub fn expression(&mut self, sort: char, depth: usize) -> String {
        if depth == 0 || self.one_in(6) {
            let is_input = self.with_inputs && INPUTS.contains(&sort) && self.one_in(4);
            return if is_input { format!("in_{sort}") } else { format!("({})", self.leaf(sort)) };
        }
        let mut parts = self.pick(SORTS.iter().find(|row| row.0 == sort).unwrap().2).split('@');
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |text, part| {
            text + &self.expression(part.as_bytes()[0].into(), depth - 1) + &part[1..]
        })
    }

    fn pick(&mut self, choices: &'static str) -> &'static str {
        choices.split(';').collect::<Vec<_>>().choose(&mut self.random).unwrap()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        rand::RngExt::random_ratio(&mut self.random, 1, odds)
    }
}
