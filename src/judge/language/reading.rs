//! Whether a source reads standard input, or only names it as contest templates do.

use std::collections::{HashMap, HashSet};

use super::declaration::Declaration;
use super::tokens::Tokens;

/// Calls on the stream that read nothing.
const SETTINGS: [&str; 5] = ["tie", "sync_with_stdio", "exceptions", "setEncoding", "resume"];
/// A value made of only these words is a reader or what it read, and does nothing more by itself.
const READER_WORDS: &str = "new java io util Scanner BufferedReader InputStreamReader BufferedInputStream \
    StreamTokenizer System in sys stdin buffer read readline lambda strip rstrip";

pub fn reads_input(declaration: &Declaration, tokens: &Tokens) -> bool {
    let mentions: HashSet<usize> = declaration.reads_input.iter().flat_map(|pattern| tokens.find(pattern)).collect();
    let uses = count_uses(tokens);
    let is_unused = |name: &str| name != "main" && uses.get(name) == Some(&1);
    let mut statement = 0;
    let mut function = None;
    for (i, token) in tokens.all.iter().enumerate() {
        let in_macro = tokens.text(statement) == "#";
        if token.starts_line || tokens.before(i) == ";" && !in_macro {
            statement = i;
        }
        if token.depth == 0 && token.text == "}" {
            function = None;
        } else if token.depth == 0 && !declaration.is_script && names_function(tokens, i) {
            function = Some(token.text);
        }
        if !mentions.contains(&i) {
            continue;
        }
        let holder = match (tokens.text(statement), tokens.text(statement + 1)) {
            ("#", "define") => Some(tokens.text(statement + 2)),
            _ => reader_name(tokens, i),
        };
        let is_dead = holder.into_iter().chain(function.filter(|_| token.depth > 0)).any(is_unused);
        if !is_dead && !is_imported(tokens, statement, i) && !is_being_set_up(tokens, i) {
            return true;
        }
    }
    false
}

fn count_uses<'a>(tokens: &Tokens<'a>) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::new();
    for (i, token) in tokens.all.iter().enumerate() {
        let is_system_member = i >= 2 && tokens.text(i - 2) == "System" && tokens.before(i) == ".";
        let is_closed = tokens.text(i + 1) == "." && tokens.text(i + 2) == "close";
        *uses.entry(token.text).or_default() += usize::from(!is_system_member && !is_closed);
    }
    uses
}

fn names_function(tokens: &Tokens, index: usize) -> bool {
    let has_body = || tokens.text(index + 1) == "(" && tokens.text(tokens.list(index + 1).1) == "{";
    tokens.all[index].is_word() && tokens.before(index) != "record" && (tokens.before(index) == "fn" || has_body())
}

/// The variable in `input = sys.stdin.readline` or `Scanner in = new Scanner(System.in);`.
fn reader_name<'a>(tokens: &Tokens<'a>, mention: usize) -> Option<&'a str> {
    const LONGEST: usize = 30;
    let belongs = |i: usize| {
        [".", ":", "(", ")", "\""].contains(&tokens.text(i)) || READER_WORDS.split(' ').any(|it| it == tokens.text(i))
    };
    let ends = |i: usize| tokens.all.get(i).is_none_or(|it| it.text == ";" || it.starts_line && it.text != ".");
    let start = (0..mention).rev().take(LONGEST).find(|&i| !belongs(i))?;
    let end = (mention + 1..).take(LONGEST).find(|&i| ends(i) || !belongs(i))?;
    let is_whole_value = tokens.text(start) == "=" && ends(end) && tokens.text(start.wrapping_sub(2)) != ",";
    is_whole_value.then(|| tokens.before(start))
}

/// Whatever then reads from it names it again, unless the import gives it another name.
fn is_imported(tokens: &Tokens, statement: usize, mention: usize) -> bool {
    let is_import = ["from", "import", "use", "using"].contains(&tokens.text(statement))
        && tokens.all.get(statement + 1).is_some_and(|next| next.is_word() || next.text == "{");
    is_import && !["as", "."].contains(&tokens.text(mention + 1))
}

fn is_being_set_up(tokens: &Tokens, mention: usize) -> bool {
    let earlier = |count: usize| tokens.text(mention.wrapping_sub(count));
    let is_setting = tokens.text(mention + 1) == "." && SETTINGS.contains(&tokens.text(mention + 2));
    is_setting && tokens.text(tokens.list(mention + 3).1) != "."
        || ["setbuf", "setvbuf", "exceptions"].contains(&earlier(2))
        || earlier(6) == "freopen"
}
