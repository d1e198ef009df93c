//! Reads the characters that text may hold, such as `lowercase English letters, digits and '_'`.

use std::collections::BTreeSet;

use super::lexer::Token;

const FILLERS: &str = "a an of only either or and english character characters case , - ( )";

pub fn read(words: &[Token]) -> Result<Vec<char>, String> {
    let says = |spaced| words.iter().any(|word| word.is_any(spaced));
    let has_text = words.iter().any(|word| matches!(word, Token::Text(_)));
    let mut alphabet = BTreeSet::new();
    let mut rest = words;
    while let [word, after @ ..] = rest {
        if let [Token::Text(first), Token::Mark("-"), Token::Text(last), after @ ..] = rest {
            let range = first.parse::<char>().ok().zip(last.parse::<char>().ok()).filter(|(first, last)| first <= last);
            let (first, last) = range.filter(|(_, last)| last.is_ascii()).ok_or("write a range as 'a'-'f'")?;
            alphabet.extend(first..=last);
            rest = after;
            continue;
        }
        match word {
            Token::Text(text) => alphabet.extend(text.chars()),
            _ if word.is_any("lowercase lower") => alphabet.extend('a'..='z'),
            _ if word.is_any("uppercase upper") => alphabet.extend('A'..='Z'),
            _ if word.is_any("letter letters") && says("lowercase lower uppercase upper") => {}
            _ if word.is_any("letter letters") => alphabet.extend(('a'..='z').chain('A'..='Z')),
            _ if word.is_any("digit digits") => alphabet.extend('0'..='9'),
            _ if word.is_any("space spaces") => alphabet.extend([' ']),
            _ if word.is_any("symbol symbols") => alphabet.extend(('!'..='~').filter(char::is_ascii_punctuation)),
            _ if word.is("printable") => alphabet.extend(' '..='~'),
            _ if word.is("ascii") && says("printable letter letters") => {}
            _ if word.is_any(FILLERS) || has_text && word.is_any("parentheses brackets") => {}
            _ => {
                return Err(format!(
                    "“{word}” names no characters. Write lowercase letters, uppercase letters, digits, spaces, \
                     symbols, printable characters, or characters in quotation marks"
                ));
            }
        }
        rest = after;
    }
    if alphabet.is_empty() { Err("it names no characters".into()) } else { Ok(alphabet.into_iter().collect()) }
}
