//! Reads constraints in words, such as `nums is sorted`. Every word must be known, so none is misread.

use super::expression::{Expression, Index, Number, Path, Relation};
use super::lexer::Token;
use super::parser::{Parser, Scope, comparison};
use super::{Order, Rule, alphabet};
use crate::problem::signature::{Scalar, Structure, Type};

const VERBS: &str = "is are consists consist contains contain has have";
const PARTS: &str = "values elements integers numbers strings words characters letters nodes";

/// Turns `the number of nodes in the tree is …` and `… is in the range [a, b]` into comparisons.
pub fn simplified(line: Vec<Token>, scope: &Scope) -> Result<Vec<Token>, String> {
    let Some(verb) = line.iter().position(|token| token.is_any("is are")) else { return Ok(line) };
    let predicate = &line[verb + 1..];
    let counted = node_counts(&line[..verb], scope)?;
    let subject = counted.as_deref().unwrap_or(&line[..verb]);
    let at_most = &[Token::Mark("<=")][..];
    if let Some([Token::Mark("["), inside @ .., Token::Mark("]")]) = after(predicate, "in the range")
        && let Some(comma) = inside.iter().position(|token| token.is(","))
    {
        return Ok([&inside[..comma], at_most, subject, at_most, &inside[comma + 1..]].concat());
    }
    Ok(if counted.is_some() { [subject, &[Token::Mark("==")], predicate].concat() } else { line })
}

fn after<'a>(tokens: &'a [Token], words: &str) -> Option<&'a [Token]> {
    words
        .split(' ')
        .try_fold(tokens, |rest, word| rest.split_first().filter(|(it, _)| it.is(word)).map(|(_, rest)| rest))
}

fn node_counts(subject: &[Token], scope: &Scope) -> Result<Option<Vec<Token>>, String> {
    let Some(owners) = after(after(subject, "the").unwrap_or(subject), "number of nodes") else { return Ok(None) };
    let mut lengths = Vec::new();
    for path in subjects(owners, scope)? {
        let name = Token::Word(scope.signature.parameters[path.parameter].name.clone());
        lengths.extend([name, Token::Mark("."), Token::Word("length".into()), Token::Mark(",")]);
    }
    lengths.pop();
    Ok(Some(lengths))
}

/// None for a line that is no sentence.
pub fn rules(line: &[Token], scope: &Scope) -> Option<Result<Vec<Rule>, String>> {
    let is_verb = |token: &Token| token.is_any(VERBS) && scope.signature.position(&token.to_string()).is_none();
    let verb = line.iter().position(is_verb)?;
    let predicate = &line[verb + 1..];
    let says = |wanted: fn(&Token) -> bool| predicate.iter().any(wanted);
    let lists_values = says(|token| matches!(token, Token::Text(_) | Token::Number(_)));
    if lists_values && line[verb].is_any("contains contain has have") && !says(|token| token.is("only")) {
        return Some(Err("write “contains only” or “consists of”".into()));
    }
    let rule = |path: Path| {
        let kind = scope.kind(&path);
        let is_strings = kind.scalar() == Scalar::String && path.indices.len() <= kind.depth();
        if lists_values && is_strings && line[verb].is_any("is are") {
            return Err("only a string's characters can be listed, after “consists of”".into());
        }
        rule(path, predicate, scope)
    };
    Some(subjects(&line[..verb], scope).and_then(|paths| paths.into_iter().map(rule).collect()))
}

fn subjects(tokens: &[Token], scope: &Scope) -> Result<Vec<Path>, String> {
    let mut parser = Parser { scope, rest: tokens };
    let mut paths = Vec::new();
    // As in `the values of nums`.
    let mut part = None;
    while let [first, rest @ ..] = parser.rest {
        if let Some(values) = parser.rest.get(..3).and_then(|three| scope.node_values(three)) {
            paths.extend(values);
            parser.rest = &rest[2..];
            continue;
        }
        let is_part =
            (first.is_any(PARTS) || first.is_any("row rows")) && rest.first().is_some_and(|next| next.is_any("of in"));
        let is_known = is_part || first.is_any("all the both each and of in , linked binary pairs");
        if !is_part && scope.signature.position(&first.to_string()).is_some() {
            paths.push(part_of(parser.path()?, part, scope)?);
            continue;
        }
        if first.is_any("tree trees list lists") {
            let wanted = if first.is_any("tree trees") { Type::TreeNode } else { Type::ListNode };
            paths.extend(scope.positions_of(|kind| kind == wanted).into_iter().map(Path::of));
        } else if !is_known {
            return Err(format!("“{first}” is not a parameter"));
        }
        if is_part {
            part = Some(first);
        }
        parser.rest = rest;
    }
    if paths.is_empty() { Err("it names no parameter".into()) } else { Ok(paths) }
}

/// Of something with two levels, words other than `rows` leave it unclear which level is meant.
fn part_of(path: Path, part: Option<&Token>, scope: &Scope) -> Result<Path, String> {
    let Some(part) = part else { return Ok(path) };
    let kind = scope.kind(&path);
    let is_nested = kind.depth() == 2 || kind == Type::StringArray && part.is_any("characters letters");
    match (path.indices.is_empty(), part.is_any("row rows"), is_nested) {
        (true, true, true) => Ok(path.each()),
        (true, false, false) => Ok(path),
        _ => Err(format!("in place of “{part}”, write indices such as [i] or [i][j]")),
    }
}

fn rule(mut path: Path, predicate: &[Token], scope: &Scope) -> Result<Rule, String> {
    let kind = scope.kind(&path);
    let depth = scope.depth_left(&path);
    let is_whole = path.indices.is_empty();
    let is_string = kind.scalar() == Scalar::String && path.indices.len() == kind.depth();
    let name = &scope.signature.parameters[path.parameter].name;
    let misfit = || Err(format!("that cannot be said of “{name}”, whose type is {kind}"));
    let fillers = format!("a an all of in only order valid - {PARTS}");
    let words = predicate.iter().filter(|token| !token.is_any(&fillers));
    let words = words.map(|token| token.to_string().to_lowercase()).collect::<Vec<_>>().join(" ");
    if let Some(order) = order(&words) {
        return if kind != Type::TreeNode && (depth > 0 || is_string) {
            Ok(Rule::Sorted(path, order))
        } else {
            misfit()
        };
    }
    match &*words {
        "distinct" | "unique" if is_whole && depth == 2 => {
            Err(format!("say “{name}[i] are distinct” of its rows, or “{name}[i][j] are distinct” of its values"))
        }
        "distinct" | "unique" if is_whole && (depth == 1 || is_string) => Ok(Rule::Distinct(path.each())),
        "distinct" | "unique"
            if matches!(path.indices.first(), Some(Index::Each(_))) && path.indices.len() <= kind.depth() =>
        {
            Ok(Rule::Distinct(path))
        }
        "bst" | "binary search tree" if is_whole && kind == Type::TreeNode => Ok(Rule::SearchTree(path.parameter)),
        "rectangular" if is_whole && (kind.structure() == Structure::Grid || kind == Type::StringArray) => {
            let first = Path { indices: vec![Index::At(0)], ..path };
            comparison(Expression::Length(path.each()), Relation::Equal, Expression::Length(first))
        }
        "distinct" | "unique" | "bst" | "binary search tree" | "rectangular" => misfit(),
        _ if matches!(kind.scalar(), Scalar::Char | Scalar::String) => {
            if path.indices.len() > kind.depth() && matches!(path.indices.pop(), Some(Index::At(_))) {
                return Err("an alphabet holds for a whole string".into());
            }
            Ok(Rule::Alphabet(path, alphabet::read(predicate)?))
        }
        _ => {
            let choices = choices(predicate, scope).filter(|_| matches!(kind.scalar(), Scalar::Int | Scalar::Long));
            let choices = choices
                .ok_or("after the verb, write sorted, distinct, rectangular, a BST, or values such as 0 or 1")?;
            Ok(Rule::OneOf((0..depth).fold(path, |path, _| path.each()), choices))
        }
    }
}

fn order(words: &str) -> Option<Order> {
    let direction = words.strip_prefix("sorted").unwrap_or(words).trim_start();
    let (descending, strict) = match direction {
        "" if words == "sorted" => (false, false),
        "ascending" | "increasing" | "non decreasing" | "nondecreasing" => (false, false),
        "descending" | "decreasing" | "non increasing" | "nonincreasing" => (true, false),
        "strictly increasing" | "strictly ascending" => (false, true),
        "strictly decreasing" | "strictly descending" => (true, true),
        _ => return None,
    };
    Some(Order { descending, strict })
}

fn choices(predicate: &[Token], scope: &Scope) -> Option<Vec<i64>> {
    let items = predicate.split(|token| token.is_any("either only of or and ,")).filter(|item| !item.is_empty());
    let choice = |item| match scope.list(item).ok()?[..] {
        [Expression::Number(Number::Whole(whole))] => whole.try_into().ok(),
        _ => None,
    };
    items.map(choice).collect::<Option<Vec<_>>>().filter(|choices| !choices.is_empty())
}
