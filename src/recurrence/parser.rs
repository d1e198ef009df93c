//! Reads a recurrence's lines, and gathers the cases of each table.

mod term;

use self::term::Parser;
use super::lexer::{self, Token};
use super::syntax::{ANSWER, Case, Form, Meaning, Source, Table, Term};
use super::{MAX_SOURCE_BYTES, SourceError};
use crate::text::{counted, normalize, plain_char};

const MAX_TABLES: usize = 16;
const MAX_INDICES: usize = 6;

type Result<T> = std::result::Result<T, SourceError>;

/// `inputs` are the names of the function's parameters.
pub fn parse(text: &str, inputs: &[&str]) -> Result<Source> {
    // A browser sends each line break as two bytes.
    let text = if text.len() <= 2 * MAX_SOURCE_BYTES { Some(normalize(text)) } else { None };
    let Some(text) = text.filter(|text| text.len() <= MAX_SOURCE_BYTES) else {
        let message = format!("The recurrence is too long: the limit is {} KiB.", MAX_SOURCE_BYTES >> 10);
        return Err(SourceError { line: None, message });
    };
    // A phone curls quotation marks as they are typed.
    let text: String = text.chars().map(plain_char).collect();
    let mut parser = Parser::new(lexer::tokens(&text, 1)?);
    let mut source = Source::default();
    let mut head_at = None;
    while !parser.is_at_end() {
        read_line(&mut parser, &mut source, &mut head_at)?;
        parser.end_line()?;
    }
    let known: Vec<_> = source.constants.iter().map(|(name, _)| name.as_str()).chain(inputs.iter().copied()).collect();
    for table in &mut source.tables {
        settle(table, &known)?;
    }
    Ok(source)
}

/// `head_at` is where the latest table's head stands among the tokens, for a line that starts with `=`.
fn read_line(parser: &mut Parser, source: &mut Source, head_at: &mut Option<usize>) -> Result<()> {
    let line = parser.line();
    let (name, head) = match *head_at {
        Some(start) if parser.sees("=") => {
            let here = std::mem::replace(&mut parser.at, start);
            let head = read_head(parser)?;
            parser.at = here;
            head
        }
        None if parser.sees("=") => {
            let message = "A line that starts with “=” adds a case to the table above, and there is none.";
            return Err(SourceError::at(line, message));
        }
        _ => {
            *head_at = Some(parser.at);
            read_head(parser)?
        }
    };
    if head.is_empty() {
        *head_at = None;
        return read_constant(parser, source, name);
    }
    let table = table_named(source, name, head.len(), line)?;
    if parser.takes("means") {
        let names = head.iter().map(|term| term.name().map(str::to_owned)).collect::<Option<_>>();
        let names = names.ok_or_else(|| SourceError::at(line, "Before “means”, each index is a plain name."))?;
        table.meaning = Some(Meaning { names, words: parser.words()?, clauses: parser.clauses()? });
        return Ok(());
    }
    parser.expect("=")?;
    let value = parser.term()?;
    parser.takes(",");
    let condition = (parser.takes("if") || parser.takes_for_of(&head)).then(|| parser.condition()).transpose()?;
    if condition.is_none() && !parser.takes("otherwise") {
        parser.takes("else");
    }
    table.cases.push(Case { head, names: Vec::new(), value, condition });
    Ok(())
}

fn read_head(parser: &mut Parser) -> Result<(String, Vec<Term>)> {
    let Token::Name(name) = parser.peek().clone() else {
        return Err(parser.unexpected("a name, as in “f(i) = …” or “answer = …”"));
    };
    parser.at += 1;
    let mut head = Vec::new();
    while let Some((_, closing)) = [("(", ")"), ("[", "]")].into_iter().find(|(opening, _)| parser.takes(opening)) {
        head.extend(parser.listed(closing, Parser::term)?);
    }
    Ok((name, head))
}

fn read_constant(parser: &mut Parser, source: &mut Source, name: String) -> Result<()> {
    let line = parser.line();
    let name = if ["Answer", "return"].contains(&&*name) { ANSWER.into() } else { name };
    if parser.sees(",") {
        return Err(SourceError::at(line, "Give each constant a line of its own."));
    } else if !parser.takes("=") && name != ANSWER {
        return Err(parser.unexpected("“=”"));
    }
    if source.constants.iter().any(|(earlier, _)| *earlier == name) {
        return Err(SourceError::at(line, format!("“{name}” is defined twice. To choose, write “a if c else b”.")));
    }
    source.constants.push((name, parser.term()?));
    if parser.sees("if") {
        return Err(SourceError::at(line, "Only a table has cases. Here, write “a if c else b”."));
    }
    Ok(())
}

fn table_named(source: &mut Source, name: String, arity: usize, line: usize) -> Result<&mut Table> {
    let place = source.tables.iter().position(|table| table.name == name).unwrap_or(source.tables.len());
    if place == MAX_TABLES || arity > MAX_INDICES {
        let message = format!("A recurrence may have {MAX_TABLES} tables, with {MAX_INDICES} indices each.");
        return Err(SourceError::at(line, message));
    }
    if place == source.tables.len() {
        source.tables.push(Table { name, line, arity, cases: Vec::new(), meaning: None });
    }
    let table = &mut source.tables[place];
    if table.arity != arity {
        let (name, wanted) = (&table.name, counted(table.arity, "argument"));
        return Err(SourceError::at(line, format!("“{name}” has {wanted} on line {}, but {arity} here.", table.line)));
    }
    Ok(table)
}

/// Decides which names in the heads are variables. The `n` of `f(n) = 0` is the constant only beside a case such as
/// `f(i) = …`, so that `f(n) = f(n-1) + f(n-2)` reads as it does on paper.
fn settle(table: &mut Table, known: &[&str]) -> Result<()> {
    let is_fresh = |term: &Term| term.name().is_some_and(|name| !known.contains(&name));
    let has_fresh: Vec<_> =
        (0..table.arity).map(|place| table.cases.iter().any(|case| is_fresh(&case.head[place]))).collect();
    for case in &mut table.cases {
        for (term, has_fresh) in case.head.iter().zip(&has_fresh) {
            let name = if let Form::Name(name) = &term.form { Some(name.clone()) } else { None };
            let is_variable = (is_fresh(term) || !has_fresh) && !case.names.contains(&name);
            case.names.push(name.filter(|_| is_variable));
        }
    }
    let is_general = |case: &Case| case.condition.is_none() && case.names.iter().all(Option::is_some);
    table.cases.sort_by_key(is_general);
    match &table.cases[..] {
        [] => Err(SourceError::at(table.line, format!("“{}” has a meaning, but no value.", table.name))),
        [.., one, other] if is_general(one) => Err(SourceError::at(
            other.value.line,
            format!(
                "Line {} already gives every other cell of “{}”. One of the two needs an “if”.",
                one.value.line, table.name
            ),
        )),
        _ => Ok(()),
    }
}
