//! Reads comparisons, such as `1 <= m, n <= 2 * 10^4`.

use super::Rule;
use super::expression::{Expression, Index, Number, Operator, Path, Relation};
use super::lexer::Token;
use crate::problem::signature::{Scalar, Signature, Type};

/// What names mean.
pub struct Scope<'a> {
    pub signature: &'a Signature,
    /// Those given to lengths, as by `n == nums.length`.
    names: Vec<(String, Expression)>,
}

impl<'a> Scope<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        Self { signature, names: Vec::new() }
    }

    pub fn kind(&self, path: &Path) -> Type {
        self.signature.parameters[path.parameter].kind
    }

    /// How many arrays lie around a scalar at this path.
    pub fn depth_left(&self, path: &Path) -> usize {
        self.kind(path).depth().saturating_sub(path.indices.len())
    }

    pub fn positions_of(&self, wanted: impl Fn(Type) -> bool) -> Vec<usize> {
        let parameters = self.signature.parameters.iter().enumerate();
        parameters.filter(|(_, parameter)| wanted(parameter.kind)).map(|(position, _)| position).collect()
    }

    pub fn learn_names(&mut self, line: &[Token]) {
        let sides: Vec<_> = line.split(|token| token.is("==")).collect();
        let length = sides.iter().find_map(|side| match self.list(side).ok()?.as_slice() {
            [Expression::Length(path)] => Some(path.clone()),
            _ => None,
        });
        let Some(mut path) = length else { return };
        // One name for every row's length makes them all the first's.
        path.indices.iter_mut().filter(|index| matches!(index, Index::Each(_))).for_each(|index| *index = Index::At(0));
        for side in sides {
            if let [Token::Word(name)] = side
                && self.signature.position(name).is_none()
                && self.list(side).is_err()
            {
                self.names.push((name.clone(), Expression::Length(path.clone())));
            }
        }
    }

    pub fn comparisons(&self, line: &[Token]) -> Result<Vec<Rule>, String> {
        let is_relation = |token: &Token| token.is_any("< <= == != >= >");
        if !line.iter().any(is_relation) {
            return Err("write a comparison such as “1 <= n <= 100”, or a sentence such as “nums is sorted”".into());
        }
        let sides = line.split(is_relation).map(|side| self.list(side)).collect::<Result<Vec<_>, _>>()?;
        if sides.iter().any(|side| side.len() > 1 && side.iter().any(|it| it.terms().is_empty())) {
            return Err("give each comparison a line of its own".into());
        }
        let mut rules = Vec::new();
        for (mark, pair) in line.iter().filter(|token| is_relation(token)).zip(sides.windows(2)) {
            let (lower, relation, upper) = match &*mark.to_string() {
                "<" => (0, Relation::Below, 1),
                "<=" => (0, Relation::AtMost, 1),
                ">" => (1, Relation::Below, 0),
                ">=" => (1, Relation::AtMost, 0),
                "==" => (0, Relation::Equal, 1),
                _ => (0, Relation::Unequal, 1),
            };
            for left in &pair[lower] {
                for right in &pair[upper] {
                    rules.push(comparison(left.clone(), relation, right.clone())?);
                }
            }
        }
        Ok(rules)
    }

    /// Expressions with commas between them. `Node.val` is one for each list or tree.
    pub fn list(&self, tokens: &[Token]) -> Result<Vec<Expression>, String> {
        let mut all = Vec::new();
        for item in tokens.split(|token| token.is(",")) {
            if let Some(paths) = self.node_values(item) {
                all.extend(paths.into_iter().map(Expression::Value));
                continue;
            }
            let mut parser = Parser { scope: self, rest: item };
            all.push(parser.sum()?);
            if let Some(token) = parser.rest.first() {
                return Err(format!("“{token}” is out of place"));
            }
        }
        Ok(all)
    }

    pub fn node_values(&self, tokens: &[Token]) -> Option<Vec<Path>> {
        let [Token::Word(owner), Token::Mark("."), field] = tokens else { return None };
        let positions = match (self.signature.position(owner), &*owner.to_lowercase()) {
            (Some(position), _) => {
                self.positions_of(Type::has_nodes).into_iter().filter(|it| *it == position).collect()
            }
            (None, "node") => self.positions_of(Type::has_nodes),
            (None, "listnode") => self.positions_of(|kind| kind == Type::ListNode),
            (None, "treenode") => self.positions_of(|kind| kind == Type::TreeNode),
            _ => return None,
        };
        (field.is("val") && !positions.is_empty())
            .then(|| positions.into_iter().map(|it| Path::of(it).each()).collect())
    }
}

/// Letters must run in step, so that a check takes one pass and `nums[i] != nums[j]` is not misread.
pub fn comparison(left: Expression, relation: Relation, right: Expression) -> Result<Rule, String> {
    let terms = [left.terms(), right.terms()].concat();
    let paths: Vec<_> = terms.iter().filter_map(|term| term.path()).collect();
    if terms.is_empty() {
        return Err("it compares two numbers".into());
    }
    if !paths.is_empty() && paths.len() < terms.len() {
        return Err("“cases” can be compared only with a number".into());
    }
    let letters = paths.iter().flat_map(|path| path.indices.iter().enumerate());
    let letters: Vec<_> = letters.filter(|(_, index)| matches!(index, Index::Each(_))).collect();
    if letters.iter().any(|one| letters.iter().any(|other| (one.0 == other.0) != (one.1 == other.1))) {
        return Err("two sides must use the same letter for the same index".into());
    }
    Ok(Rule::Compare(left, relation, right))
}

pub struct Parser<'a> {
    pub scope: &'a Scope<'a>,
    pub rest: &'a [Token],
}

impl<'a> Parser<'a> {
    fn eat(&mut self, spaced: &str) -> Option<&'a Token> {
        self.rest.first().filter(|token| token.is_any(spaced))?;
        self.rest.split_off_first()
    }

    fn close(&mut self, mark: &str) -> Result<(), String> {
        self.eat(mark).map(drop).ok_or_else(|| format!("“{mark}” is missing"))
    }

    fn sum(&mut self) -> Result<Expression, String> {
        let mut sum = self.product()?;
        while let Some(mark) = self.eat("+ -") {
            sum = sum.apply(if mark.is("+") { Operator::Add } else { Operator::Subtract }, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression, String> {
        let mut product = self.power()?;
        while let Some(mark) = self.eat("* /") {
            product = product.apply(if mark.is("*") { Operator::Multiply } else { Operator::Divide }, self.power()?);
        }
        Ok(product)
    }

    fn power(&mut self) -> Result<Expression, String> {
        if self.eat("-").is_some() {
            return Ok(Expression::Number(Number::Whole(0)).apply(Operator::Subtract, self.power()?));
        }
        let base = self.term()?;
        Ok(if self.eat("^").is_some() { base.apply(Operator::Power, self.power()?) } else { base })
    }

    fn term(&mut self) -> Result<Expression, String> {
        if matches!(self.rest, [name, Token::Mark("("), ..] if name.is("len")) {
            self.rest = &self.rest[2..];
            let path = self.path()?;
            self.close(")")?;
            return self.length(path);
        }
        if matches!(self.rest, [Token::Word(name), ..] if self.scope.signature.position(name).is_some()) {
            return self.measure();
        }
        match self.rest.split_off_first().ok_or("a value is missing")? {
            Token::Number(number) => Ok(Expression::Number(*number)),
            Token::Mark("(") => self.sum().and_then(|inner| self.close(")").map(|()| inner)),
            Token::Word(name) if name == "cases" => Ok(Expression::Cases),
            Token::Word(name) => {
                let named = self.scope.names.iter().find(|(known, _)| known == name);
                named.map(|(_, length)| length.clone()).ok_or_else(|| format!("“{name}” is not a parameter"))
            }
            token => Err(format!("“{token}” is out of place")),
        }
    }

    fn measure(&mut self) -> Result<Expression, String> {
        let path = self.path()?;
        let kind = self.scope.kind(&path);
        if self.eat(".").is_some() {
            if kind.has_nodes() && path.indices.is_empty() && self.eat("val").is_some() {
                return Ok(Expression::Value(path.each()));
            }
            self.eat("length size").ok_or("only “length” may follow the dot")?;
            if self.eat("(").is_some() {
                self.close(")")?;
            }
            return self.length(path);
        }
        let name = &self.scope.signature.parameters[path.parameter].name;
        match kind.scalar() {
            Scalar::Int | Scalar::Long | Scalar::Double if self.scope.depth_left(&path) == 0 => {
                Ok(Expression::Value(path))
            }
            _ => Err(format!("“{name}” has the type {kind}, and only numbers and lengths can be compared")),
        }
    }

    fn length(&self, path: Path) -> Result<Expression, String> {
        let kind = self.scope.kind(&path);
        if path.indices.len() >= kind.depth() + usize::from(kind.scalar() == Scalar::String) {
            return Err("only an array, a string, a list or a tree has a length".into());
        }
        Ok(Expression::Length(path))
    }

    /// One index may go past the arrays, to a string's characters.
    pub fn path(&mut self) -> Result<Path, String> {
        let name = self.rest.split_off_first().ok_or("a parameter is missing")?.to_string();
        let position = self.scope.signature.position(&name).ok_or_else(|| format!("“{name}” is not a parameter"))?;
        let mut path = Path::of(position);
        while self.eat("[").is_some() {
            let follows_number = matches!(path.indices.last(), Some(Index::At(_)));
            path.indices.push(match self.rest {
                [Token::Word(letter), Token::Mark("]"), ..] if self.is_free(letter) && !follows_number => {
                    Index::Each(letter.clone())
                }
                [Token::Number(Number::Whole(at)), Token::Mark("]"), ..] => {
                    Index::At((*at).try_into().unwrap_or(usize::MAX))
                }
                _ => {
                    return Err("an index must be a letter of its own, such as i, or a number after any letters".into());
                }
            });
            self.rest = &self.rest[2..];
        }
        let kind = self.scope.kind(&path);
        if path.indices.len() > kind.depth() + usize::from(kind.scalar() == Scalar::String) {
            return Err(format!("“{name}” has the type {kind}, so it has too many indices"));
        }
        if matches!(&path.indices[..], [Index::Each(one), Index::Each(other), ..] if one == other) {
            return Err("each index needs a letter of its own".into());
        }
        Ok(path)
    }

    fn is_free(&self, letter: &str) -> bool {
        letter.len() == 1
            && self.scope.signature.position(letter).is_none()
            && self.scope.names.iter().all(|(name, _)| name != letter)
    }
}
