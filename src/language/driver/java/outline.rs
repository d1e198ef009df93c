//! What a Java source declares: its package, its public type and its main methods.

use crate::language::tokens::Tokens;

pub const READS_INPUT: &[&str] =
    &["System . in", "FileDescriptor . in", "stdin", "readln (", "Scanner ( in )", "InputStreamReader ( in )"];
const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];

pub struct Outline<'a> {
    tokens: &'a Tokens<'a>,
    /// The compiler wants the file named after it.
    pub public_type: Option<&'a str>,
    mains: Vec<Main<'a>>,
}

/// A method that some release of Java can start a program at.
pub struct Main<'a> {
    index: usize,
    /// Outermost first.
    pub owners: Vec<&'a str>,
    /// Whether every release can.
    pub is_classic: bool,
}

impl<'a> Outline<'a> {
    pub fn of(tokens: &'a Tokens<'a>) -> Self {
        const MOST_MAINS: usize = 16;
        let mains = tokens.find("void main (").take(MOST_MAINS).filter_map(|index| main_at(tokens, index)).collect();
        Self { tokens, public_type: public_type(tokens), mains }
    }

    /// Whether it has a main outside any class, so that all of it belongs to a class named after the file.
    pub fn is_compact(&self) -> bool {
        self.mains.iter().any(|main| main.owners.is_empty())
    }

    /// The one that its author would run: the public class's, or else the likeliest.
    pub fn main(&self, starts_any: bool) -> Option<&Main<'a>> {
        self.mains.iter().min_by_key(|main| {
            let lies_in = |class: Option<&str>| main.owners == class.as_slice();
            let places = [lies_in(None), lies_in(self.public_type), lies_in(Some("Main"))];
            let cannot_start = !starts_any && !main.is_classic && !main.owners.is_empty();
            (cannot_start, places.map(|is_there| !is_there), main.owners.len(), !self.class_reads_input(main))
        })
    }

    fn class_reads_input(&self, main: &Main) -> bool {
        let all = &self.tokens.all;
        let start = all[..main.index].iter().rposition(|token| token.depth == 0).unwrap_or(0);
        let end = (main.index..all.len()).find(|&i| all[i].depth == 0).unwrap_or(all.len());
        READS_INPUT.iter().flat_map(|pattern| self.tokens.find(pattern)).any(|i| (start..end).contains(&i))
    }

    /// With a dot after it, or empty.
    pub fn package(&self) -> String {
        let end = self.tokens.find(";").next().filter(|_| self.tokens.text(0) == "package");
        end.map_or_else(String::new, |end| (1..end).map(|i| self.tokens.text(i)).chain(["."]).collect())
    }

    /// The offset after the package and the imports.
    pub fn imports_end(&self) -> usize {
        let statements = self.tokens.all.split_inclusive(|token| token.text == ";");
        let last = statements.take_while(|statement| ["package", "import"].contains(&statement[0].text)).last();
        last.and_then(<[_]>::last).filter(|token| token.text == ";").map_or(0, |token| token.offset + 1)
    }

    /// A class may not share its name with one inside it.
    pub fn free_class_name(&self) -> &'static str {
        ["Solution", "Main"].into_iter().find(|name| !self.declares(name)).unwrap_or("CompactSource")
    }

    /// Whether it means `java.lang.IO`, and no class or variable of its own.
    pub fn uses_standard_io_class(&self) -> bool {
        let is_call = |i: usize| self.tokens.text(i + 1) == ".";
        self.tokens.has_any(&["IO . print", "IO . println", "IO . readln", "lang . IO"])
            && self.tokens.find("IO").all(is_call)
    }

    fn declares(&self, name: &str) -> bool {
        self.tokens.find(name).any(|i| TYPE_KEYWORDS.contains(&self.tokens.before(i)))
    }
}

fn main_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<Main<'a>> {
    let takes_arguments = match &tokens.list(index + 2)[..] {
        [] => false,
        [only] if only.contains(&"String") && (only.contains(&"[") || only.contains(&".")) => true,
        _ => return None,
    };
    let owners = tokens.owners(index);
    let head = tokens.all[..index].iter().rev().take_while(|token| ![";", "{", "}"].contains(&token.text));
    let has = |modifier: &str| head.clone().any(|token| token.text == modifier);
    let in_interface = owners.last().is_some_and(|owner| tokens.has_any(&[&format!("interface {owner}")]));
    let is_classic = takes_arguments && has("static") && (has("public") || in_interface);
    let is_in_method = tokens.all[index].depth > owners.len();
    (!has("private") && !is_in_method).then_some(Main { index, owners, is_classic })
}

fn public_type<'a>(tokens: &Tokens<'a>) -> Option<&'a str> {
    const LONGEST_FILE_NAME: usize = 200;
    let public = tokens.find("public").find(|&i| tokens.all[i].depth == 0)?;
    let keyword = (public..public + 4).find(|&i| TYPE_KEYWORDS.contains(&tokens.text(i)))?;
    let name = tokens.all.get(keyword + 1).filter(|name| name.is_word() && name.text.len() < LONGEST_FILE_NAME)?;
    Some(name.text)
}
