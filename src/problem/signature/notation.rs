//! Values as people type and read them, which is as LeetCode writes them: `nums = [2, 7], target = 9`.

use super::stream::{scalar, text_value};
use super::value::tree;
use super::{Parameter, Scalar, Signature, Type, Value};

/// What a driver prints for a list or a tree that reaches one node twice.
const CYCLE: &str = "cycle";

impl Signature {
    /// One argument a line, with a blank line between cases. None unless the input is calls of this function.
    pub fn arguments_shown(&self, input: &str) -> Option<String> {
        let cases = self.read(input).ok().filter(|cases| !cases.is_empty())?;
        Some(cases.iter().map(|arguments| self.named(arguments).join("\n")).collect::<Vec<_>>().join("\n\n"))
    }

    /// Each as `name = value`.
    pub fn named(&self, arguments: &[Value]) -> Vec<String> {
        self.parameters
            .iter()
            .zip(arguments)
            .map(|(parameter, value)| format!("{} = {value}", parameter.name))
            .collect()
    }

    /// One result a line. None unless the output is results of this function.
    pub fn results_shown(&self, output: &str) -> Option<String> {
        if self.returns.has_nodes() && output.lines().any(|line| line == CYCLE) {
            let shown = |line: &str| if line == CYCLE { Some("(a cycle)".into()) } else { self.results_shown(line) };
            return Some(output.lines().map(shown).collect::<Option<Vec<String>>>()?.join("\n"));
        }
        let results = self.read_results(output).filter(|results| !results.is_empty())?;
        Some(results.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"))
    }

    /// The standard input that typed notation stands for. None for text that is meant as standard input itself.
    pub fn input_from_notation(&self, typed: &str) -> Result<Option<String>, String> {
        if self.each_case(typed, false, |_| Ok(())).is_ok_and(|cases| cases > 0) {
            return Ok(None);
        }
        let is_marked = typed.contains(['=', '[', '"', '\'']);
        match self.typed_cases(typed) {
            // Bare numbers for several cases are more likely standard input with a slip in it.
            Ok(cases) if is_marked || cases.len() == 1 => Ok(Some(self.write(&cases))),
            Err(cause) if is_marked => Err(format!("The input cannot be read: {cause}.")),
            _ => Ok(None),
        }
    }

    /// What a driver prints for results typed in notation. None for text that is meant as the output itself.
    pub fn output_from_notation(&self, typed: &str) -> Result<Option<String>, String> {
        let mut cursor = Cursor(typed.trim());
        cursor.skip_label("Output:");
        let is_array = self.returns.depth() > 0 && cursor.0.starts_with('[');
        let is_text = matches!(self.returns, Type::Char | Type::String) && cursor.0.starts_with(['"', '\'']);
        let mut results = Vec::new();
        while !cursor.is_at_end() {
            match cursor.value(self.returns) {
                Ok(result) => results.push(result),
                Err(cause) if is_array => return Err(format!("The result cannot be read: {cause}.")),
                Err(_) => return Ok(None),
            }
            cursor.eat(',');
        }
        let is_labelled = typed.trim_start().starts_with("Output:");
        Ok((is_array || is_text || is_labelled).then(|| self.write_results(&results)))
    }

    fn typed_cases(&self, typed: &str) -> Result<Vec<Vec<Value>>, String> {
        let mut cursor = Cursor(typed);
        let mut cases = Vec::new();
        while cases.is_empty() || !cursor.is_at_end() {
            cursor.skip_label("Input:");
            let mut arguments = vec![None; self.parameters.len()];
            while let Some(first_missing) = arguments.iter().position(Option::is_none) {
                let position = match cursor.name() {
                    Some(name) => self.position(name).ok_or_else(|| self.unknown(name))?,
                    None => first_missing,
                };
                let Parameter { name, kind } = &self.parameters[position];
                if cursor.is_at_end() || arguments[position].is_some() {
                    return Err(format!("“{}” has no value", self.parameters[first_missing].name));
                }
                arguments[position] = Some(cursor.value(*kind).map_err(|cause| format!("in “{name}”, {cause}"))?);
                cursor.end_argument().map_err(|cause| format!("after “{name}”, {cause}"))?;
            }
            cases.push(arguments.into_iter().flatten().collect());
        }
        Ok(cases)
    }

    fn unknown(&self, name: &str) -> String {
        let known: Vec<_> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        format!("“{name:.40}” is not a parameter of {}({})", self.name, known.join(", "))
    }
}

/// The text that is still to be read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn is_at_end(&self) -> bool {
        self.0.trim_start().is_empty()
    }

    fn skip_label(&mut self, label: &str) {
        self.0 = self.0.trim_start().strip_prefix(label).unwrap_or(self.0).trim_start();
    }

    fn eat(&mut self, mark: char) -> bool {
        self.0.trim_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    /// Takes `name =`.
    fn name(&mut self) -> Option<&'a str> {
        let text = self.0.trim_start();
        let (name, rest) = text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_')?);
        self.0 = rest.trim_start().strip_prefix('=').filter(|_| !name.is_empty())?;
        Some(name)
    }

    fn end_argument(&mut self) -> Result<(), String> {
        let ends_line = self.0.chars().take_while(|it| it.is_whitespace()).any(|it| it == '\n');
        let is_ended = self.eat(',') || ends_line || self.is_at_end() || Cursor(self.0).name().is_some();
        if is_ended { Ok(()) } else { Err(self.wants("a comma or a new line")) }
    }

    fn wants(&self, what: &str) -> String {
        match self.0.trim_start().lines().next() {
            Some(line) => format!("expected {what} at “{line:.20}”"),
            None => format!("expected {what} at the end"),
        }
    }

    fn value(&mut self, kind: Type) -> Result<Value, String> {
        if kind != Type::TreeNode {
            return self.nested(kind.scalar(), kind.depth());
        }
        let node = |cursor: &mut Self| {
            let mut ahead = Cursor(cursor.0);
            if !["null", "None"].contains(&ahead.word()) {
                return cursor.scalar(Scalar::Int);
            }
            *cursor = ahead;
            Ok(Value::Null)
        };
        tree(self.array(node)?).ok_or_else(|| "a node has no parent".into())
    }

    fn nested(&mut self, kind: Scalar, depth: usize) -> Result<Value, String> {
        match depth {
            0 => self.scalar(kind),
            _ => self.array(|cursor| cursor.nested(kind, depth - 1)).map(Value::Array),
        }
    }

    fn array(&mut self, element: impl Fn(&mut Self) -> Result<Value, String>) -> Result<Vec<Value>, String> {
        if !self.eat('[') {
            return Err(self.wants("“[”"));
        }
        let mut elements = Vec::new();
        while !self.eat(']') {
            elements.push(element(self)?);
            if !self.eat(',') && !self.0.trim_start().starts_with(']') {
                return Err(self.wants("a comma or “]”"));
            }
        }
        Ok(elements)
    }

    fn scalar(&mut self, kind: Scalar) -> Result<Value, String> {
        let start = Cursor(self.0);
        match kind {
            Scalar::Char | Scalar::String => {
                let text = self.text().ok_or_else(|| start.wants("text in quotation marks"))?;
                text_value(kind, text)
            }
            _ => scalar(kind, self.word()),
        }
        .ok_or_else(|| start.wants(kind.described()))
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let (word, rest) =
            text.split_at(text.find(|it: char| it.is_whitespace() || ",[]".contains(it)).unwrap_or(text.len()));
        self.0 = rest;
        word
    }

    /// A JSON string, or one in single quotation marks.
    fn text(&mut self) -> Option<String> {
        let mut symbols = self.0.trim_start().chars();
        let quote = symbols.next().filter(|first| ['"', '\''].contains(first))?;
        let mut json = String::from('"');
        loop {
            match symbols.next()? {
                symbol if symbol == quote => break,
                '"' => json += "\\\"",
                '\\' => match symbols.next()? {
                    '\'' => json.push('\''),
                    escaped => json.extend(['\\', escaped]),
                },
                symbol => json.push(symbol),
            }
        }
        self.0 = symbols.as_str();
        serde_json::from_str(&(json + "\"")).ok()
    }
}
