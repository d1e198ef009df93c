//! Values as programs read and print them.
//!
//! An input is the number of cases, then each case's arguments in order. A scalar is one token, and an array is its
//! length followed by its elements. A list is an array, and so is a tree: its level order, with `null`. An output is
//! one result a line, written the same way.
//!
//! Text that cannot be a token is a JSON string whose only escapes are `\u00XX`. The exception is a result of type
//! `string` or `string[]`, whose stored answers hold the text as it is. In the array, tabs surround an element that is
//! not a token: that tells the elements apart, and changes no token.

use std::borrow::Cow;
use std::fmt::Write;

use super::value::{is_portable, tree};
use super::{Parameter, Scalar, Signature, Type, Value};
use crate::problem::tokens::number;

impl Signature {
    /// Each case's arguments, or why the input is not calls of this function.
    pub fn read(&self, input: &str) -> Result<Vec<Vec<Value>>, String> {
        let mut cases = Vec::new();
        self.each_case(input, true, |arguments| {
            cases.push(arguments);
            Ok(())
        })?;
        Ok(cases)
    }

    /// Gives the number of cases. Without `keeps_elements`, arrays are checked and left empty.
    pub(super) fn each_case(
        &self,
        input: &str,
        keeps_elements: bool,
        mut visit: impl FnMut(Vec<Value>) -> Result<(), String>,
    ) -> Result<u32, String> {
        let mut reader = Reader { rest: input, keeps_elements };
        let cases = reader
            .take("a count", |token| token.parse().ok())
            .map_err(|cause| format!("the input {cause} the number of cases"))?;
        for case in 1..=cases {
            let argument = |Parameter { name, kind }: &Parameter| {
                reader.value(*kind).map_err(|cause| format!("the input {cause} “{name}” in case {case}"))
            };
            visit(self.parameters.iter().map(argument).collect::<Result<_, _>>()?)?;
        }
        reader.token().map_or(Ok(cases), |_| Err("the input goes on after its last case".into()))
    }

    /// The whole of standard input. A scalar has a line, and so has an array's length and each of its rows.
    pub fn write(&self, cases: &[Vec<Value>]) -> String {
        let mut text = format!("{}\n", cases.len());
        for (parameter, value) in cases.iter().flat_map(|arguments| self.parameters.iter().zip(arguments)) {
            write_lines(&mut text, value, parameter.kind.depth());
        }
        text
    }

    /// What a driver prints for these results.
    pub fn write_results(&self, results: &[Value]) -> String {
        let mut text = String::new();
        for result in results {
            match result {
                Value::String(line) => text += &line.replace('\n', " "),
                Value::Array(elements) if self.returns == Type::StringArray => {
                    text += &elements.len().to_string();
                    for element in elements {
                        let Value::String(element) = element else { continue };
                        let edge = if is_token(element) { "" } else { "\t" };
                        let _ = write!(text, " {edge}{}{edge}", element.replace('\n', " "));
                    }
                }
                _ => write_result(&mut text, result),
            }
            text.push('\n');
        }
        text
    }

    /// None unless the output is results of this function.
    pub fn read_results(&self, output: &str) -> Option<Vec<Value>> {
        match self.returns {
            Type::String => return Some(output.lines().map(|line| Value::String(line.to_owned())).collect()),
            Type::StringArray => {
                if let Some(results) = output.lines().map(bare_strings).collect::<Option<Vec<_>>>() {
                    return Some(results);
                }
            }
            _ => {}
        }
        let mut reader = Reader::new(output);
        let mut results = Vec::new();
        while !reader.rest.trim_ascii().is_empty() {
            results.push(reader.value(self.returns).ok()?);
        }
        Some(results)
    }
}

pub(super) struct Reader<'a> {
    rest: &'a str,
    keeps_elements: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, keeps_elements: true }
    }

    pub fn token(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_ascii_start();
        let (token, rest) = text.split_at(text.bytes().position(|it| it.is_ascii_whitespace()).unwrap_or(text.len()));
        self.rest = rest;
        Some(token).filter(|token| !token.is_empty())
    }

    /// The error's words go between a subject and the name of what was wanted.
    pub fn value(&mut self, kind: Type) -> Result<Value, String> {
        if kind != Type::TreeNode {
            return self.nested(kind.scalar(), kind.depth());
        }
        let node = |token: &str| if token == "null" { Some(Value::Null) } else { scalar(Scalar::Int, token) };
        let nodes = (0..self.length()?).map(|_| self.take("a 32-bit int or null", node)).collect::<Result<_, _>>()?;
        tree(nodes).ok_or_else(|| "has a node with no parent, in".into())
    }

    fn nested(&mut self, kind: Scalar, depth: usize) -> Result<Value, String> {
        if depth == 0 {
            return self.take(kind.described(), |token| scalar(kind, token));
        }
        let mut elements = Vec::new();
        for _ in 0..self.length()? {
            let element = self.nested(kind, depth - 1)?;
            if self.keeps_elements {
                elements.push(element);
            }
        }
        Ok(Value::Array(elements))
    }

    fn length(&mut self) -> Result<u32, String> {
        self.take("a length", |token| token.parse().ok())
    }

    fn take<T>(&mut self, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let token = self.token().ok_or("ends too soon, at")?;
        parse(token).ok_or_else(|| format!("has “{token:.40}”, which is not {what}, for"))
    }
}

impl Scalar {
    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Int => "a 32-bit int",
            Self::Long => "a 64-bit long",
            Self::Double => "a finite double",
            Self::Char => "one ASCII character",
            Self::String => "a plain string",
        }
    }
}

pub(super) fn scalar(kind: Scalar, token: &str) -> Option<Value> {
    match kind {
        Scalar::Bool => match &*token.to_ascii_lowercase() {
            "true" | "t" | "1" => Some(Value::Bool(true)),
            "false" | "f" | "0" => Some(Value::Bool(false)),
            _ => None,
        },
        Scalar::Int => token.parse::<i32>().ok().map(|value| Value::Int(value.into())),
        Scalar::Long => token.parse().ok().map(Value::Int),
        Scalar::Double => number(token.as_bytes()).map(Value::Double),
        Scalar::Char | Scalar::String => text_value(kind, unquoted(token)?),
    }
}

pub(super) fn text_value(kind: Scalar, text: String) -> Option<Value> {
    match (kind, text.as_bytes()) {
        _ if !text.chars().all(is_portable) => None,
        (Scalar::Char, &[byte]) => Some(Value::Char(byte.into())),
        (Scalar::String, _) => Some(Value::String(text)),
        _ => None,
    }
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte > b' ')
}

/// Other tokens in quotation marks stand for themselves, marks and all.
fn is_quoted(token: &str) -> bool {
    token == "\"\"" || token.starts_with('"') && token.ends_with('"') && token.contains("\\u00")
}

fn unquoted(token: &str) -> Option<String> {
    if !is_token(token) {
        return None;
    }
    if !is_quoted(token) {
        return Some(token.to_owned());
    }
    let mut pieces = token[1..token.len() - 1].split('\\');
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (digits, rest) = piece.strip_prefix("u00")?.split_at_checked(2)?;
        let [byte] = hex::decode(digits).ok()?[..] else { return None };
        text.push(Some(byte).filter(u8::is_ascii)?.into());
        text += rest;
    }
    Some(text)
}

fn quoted(text: &str) -> Cow<'_, str> {
    if is_token(text) && !is_quoted(text) {
        return text.into();
    }
    let escaped = |symbol: char| match symbol {
        ..=' ' | '"' | '\\' => format!("\\u{:04x}", u32::from(symbol)),
        _ => symbol.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>()).into()
}

fn write_token(text: &mut String, value: &Value) {
    match value {
        Value::Char(symbol) => *text += &quoted(&symbol.to_string()),
        Value::String(string) => *text += &quoted(string),
        _ => drop(write!(text, "{value}")),
    }
}

fn write_lines(text: &mut String, value: &Value, depth: usize) {
    let elements = value.elements();
    if depth == 0 {
        write_token(text, value);
    } else {
        *text += &elements.len().to_string();
    }
    for (i, element) in elements.iter().enumerate() {
        text.push(if i == 0 || depth > 1 { '\n' } else { ' ' });
        write_flat(text, element, write_token);
    }
    text.push('\n');
}

fn write_result(text: &mut String, value: &Value) {
    write_flat(text, value, |text, value| match value {
        Value::Double(number) => drop(write!(text, "{number:.9}")),
        _ => write_token(text, value),
    });
}

fn write_flat(text: &mut String, value: &Value, write_scalar: fn(&mut String, &Value)) {
    let Value::Array(elements) = value else { return write_scalar(text, value) };
    *text += &elements.len().to_string();
    for element in elements {
        text.push(' ');
        write_flat(text, element, write_scalar);
    }
}

fn bare_strings(line: &str) -> Option<Value> {
    let mut texts = Vec::new();
    for (i, piece) in line.split('\t').enumerate() {
        if i % 2 == 0 { texts.extend(piece.split_ascii_whitespace()) } else { texts.push(piece) }
    }
    let (length, elements) = texts.split_first()?;
    let elements = elements.iter().map(|text| Value::String((*text).to_owned()));
    (length.parse() == Ok(elements.len())).then(|| Value::Array(elements.collect()))
}
