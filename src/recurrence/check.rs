//! Resolves names and checks types.
//!
//! A table's indices take their types from the cells that are read, and it holds truth values until one of its cases
//! gives a number. Since a truth value may stand for a number, the whole is checked again until neither changes.

mod call;
mod term;

use super::SourceError;
use super::program::{self, Constant, Expr, Fold, Item, Recurrence, Type};
use super::syntax::{ANSWER, Case, Meaning, Piece, Source, Table, Term};

type Result<T> = std::result::Result<T, SourceError>;
type Typed = (Expr, Type);

struct Checker<'a> {
    source: &'a Source,
    globals: Vec<(String, Type)>,
    /// By slot. One that no name reaches has an empty one.
    locals: Vec<(String, Type)>,
    most_locals: usize,
    literals: Vec<i128>,
    /// For each table: its indices' types once a cell of it is read, and what it holds.
    types: Vec<(Option<Vec<Type>>, Type)>,
}

pub fn check(source: &Source, parameters: &[(String, Type)], returns: Type) -> Result<Recurrence> {
    let tables = source.tables.iter().map(|table| (&table.name, table.line));
    for (name, line) in source.constants.iter().map(|(name, term)| (name, term.line)).chain(tables) {
        if parameters.iter().any(|(input, _)| input == name) {
            return Err(SourceError::at(line, format!("“{name}” is an input. Choose another name.")));
        }
    }
    if let Some(table) = source.tables.iter().find(|it| source.constants.iter().any(|(name, _)| *name == it.name)) {
        return Err(SourceError::at(table.line, format!("“{}” is both a table and a constant.", table.name)));
    }
    let mut types = vec![(None, Type::Bool); source.tables.len()];
    loop {
        let mut checker = Checker {
            source,
            globals: parameters.to_vec(),
            locals: Vec::new(),
            most_locals: 0,
            literals: Vec::new(),
            types: types.clone(),
        };
        let constants = checker.constants()?;
        let tables = (0..source.tables.len()).map(|table| checker.table(table)).collect::<Result<Vec<_>>>()?;
        if checker.types == types {
            let Checker { literals, most_locals: locals, .. } = checker;
            let parameters = parameters.to_vec();
            return Ok(Recurrence {
                parameters,
                constants,
                tables,
                literals,
                locals,
                returns,
                char_arrays: Vec::new(),
            });
        }
        types = checker.types;
    }
}

impl Checker<'_> {
    fn constants(&mut self) -> Result<Vec<Constant>> {
        let (answer, others): (Vec<_>, Vec<_>) = self.source.constants.iter().partition(|(name, _)| name == ANSWER);
        let Some((_, answer)) = answer.first() else {
            let example = self.source.tables.first().map_or("f", |table| &table.name);
            let message = format!("Say which value is the result, in a line such as “answer = {example}(…)”.");
            return Err(SourceError { line: None, message });
        };
        let mut constants = Vec::new();
        for (name, term) in others {
            let (value, kind) = self.term(term)?;
            self.globals.push((name.clone(), kind));
            constants.push(Constant { name: name.clone(), value });
        }
        constants.push(Constant { name: ANSWER.into(), value: self.number(answer)?.0 });
        Ok(constants)
    }

    /// One that the answer does not lead to has no types to be checked by, and gets no cases.
    fn table(&mut self, place: usize) -> Result<program::Table> {
        let Table { name, cases, meaning, .. } = &self.source.tables[place];
        let mut table = program::Table {
            name: name.clone(),
            indices: Vec::new(),
            holds: Type::Bool,
            cases: Vec::new(),
            meaning: Vec::new(),
            whole: None,
        };
        let Some(kinds) = self.types[place].0.clone() else { return Ok(table) };
        for case in cases {
            table.cases.push(self.case(place, case, &kinds)?);
        }
        if let Some(Meaning { names, words, clauses }) = meaning {
            self.enter(names.iter().cloned().zip(kinds.clone()));
            table.meaning = self.words(words)?;
            self.enter([]);
            if let Some(first) = clauses.first() {
                let clauses = self.clauses(clauses)?;
                let index = names.iter().map(|name| Ok(self.named(name, first.term().line)?.0));
                let value = Expr::Cell(place, index.collect::<Result<_>>()?);
                // The greatest, since that reads them all and cannot overflow.
                table.whole = Some(Expr::Fold(Fold::Max, vec![Item { clauses, names: Vec::new(), value }]));
            }
        }
        let name_at = |at: usize| cases.iter().rev().find_map(|case| case.names[at].clone()).unwrap_or_default();
        table.indices = kinds.into_iter().enumerate().map(|(at, kind)| (name_at(at), kind)).collect();
        table.holds = self.types[place].1.clone();
        Ok(table)
    }

    fn case(&mut self, table: usize, case: &Case, kinds: &[Type]) -> Result<program::Case> {
        self.enter(case.names.iter().map(|name| name.clone().unwrap_or_default()).zip(kinds.to_vec()));
        let mut conditions = Vec::new();
        for (at, term) in case.head.iter().enumerate().filter(|(at, _)| case.names[*at].is_none()) {
            let fixed = self.term(term)?;
            conditions.push(self.equality((Expr::Local(at), kinds[at].clone()), fixed, term.line)?);
        }
        if let Some(condition) = &case.condition {
            conditions.push(self.condition(condition)?);
        }
        let (value, kind) = self.number(&case.value)?;
        if kind == Type::Int {
            self.types[table].1 = kind;
        }
        Ok(program::Case { conditions, value })
    }

    fn enter(&mut self, locals: impl IntoIterator<Item = (String, Type)>) {
        self.locals = locals.into_iter().collect();
        self.most_locals = self.most_locals.max(self.locals.len());
    }

    fn declare(&mut self, name: &str, kind: Type) -> usize {
        self.locals.push((name.into(), kind));
        self.most_locals = self.most_locals.max(self.locals.len());
        self.locals.len() - 1
    }

    fn words(&mut self, words: &[Piece<Term>]) -> Result<program::Words> {
        let piece = |piece: &Piece<Term>| match piece {
            Piece::Text(text) => Ok(Piece::Text(text.clone())),
            Piece::Value(term) => match self.term(term)? {
                (value, _) if value.reads_cells() => Err(SourceError::at(term.line, "Words cannot read a table.")),
                typed => Ok(Piece::Value(typed)),
            },
        };
        words.iter().map(piece).collect()
    }
}

impl Type {
    fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Bool)
    }

    /// The type that holds values of both.
    fn joined(&self, other: &Self) -> Option<Self> {
        if self == other { Some(self.clone()) } else { (self.is_number() && other.is_number()).then_some(Self::Int) }
    }

    fn described(&self) -> &'static str {
        match self {
            Self::Int | Self::Set => "a number",
            Self::Bool => "true or false",
            Self::Char => "a character",
            Self::Node => "a node",
            Self::List(element) if **element == Self::Char => "a string",
            Self::List(_) => "a list",
        }
    }
}
