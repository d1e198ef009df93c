//! Whether a source reads standard input, or only names it as contest templates do.

use std::collections::{HashMap, HashSet};

use super::driver::Driver;
use super::tokens::Tokens;

/// Calls on the stream that read nothing.
const SETTINGS: [&str; 8] =
    ["tie", "sync_with_stdio", "exceptions", "setEncoding", "resume", "reconfigure", "isatty", "close"];
/// A value made of only these words is a reader or what it read, and does nothing more by itself.
const READER_WORDS: &str = "new java io util Scanner BufferedReader InputStreamReader BufferedInputStream \
    StreamTokenizer System in sys stdin buffer read readline lambda strip rstrip decode os BytesIO fstat st_size 0";

pub fn reads_input(driver: &Driver, tokens: &Tokens) -> bool {
    let mentions: HashSet<usize> = driver.reads_input.iter().flat_map(|pattern| tokens.find(pattern)).collect();
    let uses = count_uses(tokens);
    let mut statement = 0;
    let mut function = None;
    for (i, token) in tokens.all.iter().enumerate() {
        let in_macro = tokens.text(statement) == "#";
        if token.starts_line || tokens.before(i) == ";" && !in_macro {
            statement = i;
        }
        if token.depth == 0 && token.text == "}" {
            function = None;
        } else if token.depth == 0 && !driver.is_script && names_function(tokens, i) {
            function = Some(token.text);
        }
        if !mentions.contains(&i) {
            continue;
        }
        let is_unused = match (tokens.text(statement), tokens.text(statement + 1)) {
            ("#", "define") => is_uncalled(&uses, tokens.text(statement + 2)),
            _ => is_unused_alias(tokens, &uses, i),
        };
        let is_dead = is_unused || token.depth > 0 && function.is_some_and(|name| is_uncalled(&uses, name));
        if !is_dead && !is_imported(tokens, statement, i) && !is_being_set_up(tokens, i) {
            return true;
        }
    }
    false
}

/// An assignment is not counted, but the name in a definition is.
fn count_uses<'a>(tokens: &Tokens<'a>) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::new();
    for (i, token) in tokens.all.iter().enumerate() {
        let is_system_member = i >= 2 && tokens.text(i - 2) == "System" && tokens.before(i) == ".";
        let is_closed = tokens.text(i + 1) == "." && tokens.text(i + 2) == "close";
        *uses.entry(token.text).or_default() += usize::from(!is_system_member && !is_closed && !is_assigned(tokens, i));
    }
    uses
}

fn is_uncalled(uses: &HashMap<&str, usize>, name: &str) -> bool {
    name != "main" && uses.get(name) == Some(&1)
}

fn is_assigned(tokens: &Tokens, index: usize) -> bool {
    tokens.text(index + 1) == "=" && !["=", ">"].contains(&tokens.text(index + 2))
}

fn names_function(tokens: &Tokens, index: usize) -> bool {
    let has_body = tokens.after_list(index + 1) == "{";
    tokens.all[index].is_word() && tokens.before(index) != "record" && (tokens.before(index) == "fn" || has_body)
}

/// Whether the mention only gives a reader a name, which nothing uses.
fn is_unused_alias(tokens: &Tokens, uses: &HashMap<&str, usize>, mention: usize) -> bool {
    const LONGEST: usize = 30;
    let belongs = |i: usize| {
        [".", ",", ":", "(", ")", "\""].contains(&tokens.text(i))
            || READER_WORDS.split(' ').any(|it| it == tokens.text(i))
    };
    let ends = |i: usize| tokens.all.get(i).is_none_or(|it| it.text == ";" || it.starts_line && it.text != ".");
    let Some(start) = (0..mention).rev().take(LONGEST).find(|&i| !belongs(i)) else { return false };
    let ends_statement = (mention + 1..).take(LONGEST).find(|&i| ends(i) || !belongs(i)).is_some_and(ends);
    let earlier = |count: usize| tokens.text(start.wrapping_sub(count));
    let follows_word = start > 0 && tokens.all[start - 1].is_word();
    match tokens.text(start) {
        // As in `input = sys.stdin.readline` or `Scanner in = new Scanner(System.in);`.
        "=" => ends_statement && follows_word && earlier(2) != "," && uses.get(earlier(1)) == Some(&0),
        // As in `def input(): return sys.stdin.readline()`.
        "return" => ends_statement && earlier(5) == "def" && is_uncalled(uses, earlier(4)),
        _ => false,
    }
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
    is_setting && tokens.after_list(mention + 3) != "."
        || ["setbuf", "setvbuf", "exceptions"].contains(&earlier(2))
        || earlier(6) == "freopen"
        || earlier(1) == "def"
        || is_assigned(tokens, mention)
}
