//! A recurrence as Markdown with maths. It needs only the syntax, so a text shows before it has an answer.

use super::syntax::{ANSWER, Case, Clause, Form, Item, Operator, Piece, Relation, Table, Term, Unary};
use super::{SourceError, parser};

/// In characters. A constant up to this wide goes in a line of text, and choices beyond it go one under another.
const WIDEST_IN_LINE: usize = 28;
const WIDEST_CHOICES: usize = 44;

/// A formula for each constant and table. `inputs` are the names of the function's parameters.
pub fn maths(text: &str, inputs: &[&str]) -> Result<String, SourceError> {
    let source = parser::parse(text, inputs)?;
    let equation = |(constant, value): &(String, Term)| format!("{} = {}", name(constant), latex(value));
    let (answer, others): (Vec<_>, Vec<_>) = source.constants.iter().partition(|(name, _)| name == ANSWER);
    let constants = Vec::from_iter(others.into_iter().map(equation));
    let is_short = |formula: &str| width(formula) <= WIDEST_IN_LINE && !formula.contains(r"\begin");
    let run = |run: &[String]| match run {
        [only] if !is_short(only) => format!("$${only}$$"),
        [others @ .., last] if !others.is_empty() => format!("Let ${}$ and ${last}$.", others.join("$, $")),
        _ => format!("Let ${}$.", run.concat()),
    };
    let mut blocks = Vec::from_iter(constants.chunk_by(|one, next| is_short(one) && is_short(next)).map(run));
    for table in &source.tables {
        blocks.extend(meaning(table));
        for cases in table.cases.chunk_by(|one, next| head(table, one) == head(table, next)) {
            blocks.push(format!("$${} = {}$$", head(table, &cases[0]), values(cases)));
        }
    }
    blocks.extend(answer.into_iter().map(|answer| format!("$${}$$", equation(answer))));
    Ok(blocks.join("\n\n"))
}

/// Roughly how many characters a formula shows.
fn width(latex: &str) -> usize {
    let mut pieces = latex.split('\\');
    let start = pieces.next();
    let shown = pieces.map(|piece| piece.trim_start_matches(|symbol: char| symbol.is_ascii_alphabetic()));
    shown.chain(start).flat_map(str::chars).filter(|symbol| !" {}_^".contains(*symbol)).count()
}

fn meaning(table: &Table) -> Option<String> {
    let meaning = table.meaning.as_ref()?;
    let escaped = |symbol: char| if symbol.is_ascii_punctuation() { format!("\\{symbol}") } else { symbol.into() };
    let piece = |piece: &Piece<Term>| match piece {
        Piece::Text(text) => text.chars().map(escaped).collect(),
        Piece::Value(term) => format!("${}$", latex(term)),
    };
    let indices: Vec<_> = meaning.names.iter().map(|index| name(index)).collect();
    let words: String = meaning.words.iter().map(piece).collect();
    Some(format!("${}({})$ is {words}.", name(&table.name), indices.join(", ")))
}

fn head(table: &Table, case: &Case) -> String {
    format!("{}({})", name(&table.name), listed(&case.head))
}

fn values(cases: &[Case]) -> String {
    let row = |case: &Case| match &case.condition {
        Some(condition) => format!(r"{} & \text{{if }} {}", latex(&case.value), latex(condition)),
        None => format!(r"{} & \text{{otherwise}}", latex(&case.value)),
    };
    match cases {
        [Case { value, condition: None, .. }] => latex(value),
        [Case { value, condition: Some(it), .. }] => format!(r"{} \quad \text{{if }} {}", latex(value), latex(it)),
        _ => format!(r"\begin{{dcases}} {} \end{{dcases}}", Vec::from_iter(cases.iter().map(row)).join(r" \\ ")),
    }
}

fn name(name: &str) -> String {
    if name.len() == 1 && name != "_" { name.into() } else { format!(r"\mathrm{{{}}}", name.replace('_', r"\_")) }
}

fn listed<'a>(terms: impl IntoIterator<Item = &'a Term>) -> String {
    terms.into_iter().map(latex).collect::<Vec<_>>().join(", ")
}

/// The signs that LaTeX or Markdown would act on become their full-width twins.
fn quoted(text: &str) -> String {
    let safe = |symbol: char| match symbol {
        '\\' | '$' | '{' | '}' | '%' | '#' | '&' | '^' | '_' | '~' => char::from_u32(u32::from(symbol) + 0xFEE0),
        _ => Some(symbol).filter(|symbol| !symbol.is_control()),
    };
    format!(r"\text{{“{}”}}", text.chars().filter_map(safe).collect::<String>())
}

fn latex(term: &Term) -> String {
    match &term.form {
        Form::Number(number) => number.to_string(),
        Form::Infinity => r"\infty".into(),
        Form::Truth(truth) => format!(r"\text{{{truth}}}"),
        Form::Null => r"\text{null}".into(),
        Form::Text(text) => quoted(text),
        Form::Name(written) => name(written),
        Form::List(terms) => format!("[{}]", listed(terms)),
        Form::Brackets(inner) if matches!(inner.form, Form::Choice(_)) => latex(inner),
        Form::Brackets(inner) => format!("({})", latex(inner)),
        Form::Call(function, items) => call(function, items),
        Form::Index(list, index) => format!("{}[{}]", latex(list), latex(index)),
        Form::Slice(list, from, to) => {
            format!("{}[{} : {}]", latex(list), listed(from.as_deref()), listed(to.as_deref()))
        }
        Form::Field(owner, field) => format!("{}.{}", latex(owner), name(field)),
        Form::Unary(Unary::Not, operand) => format!(r"\text{{not }} {}", bracketed(operand, |_| true)),
        Form::Unary(Unary::Negate, operand) => format!("-{}", latex(operand)),
        Form::Unary(_, operand) => format!(r"{{\sim}} {}", latex(operand)),
        Form::Binary(operator, left, right) => binary(*operator, left, right),
        Form::Compare(first, others) => {
            let side = |term| bracketed(term, |inner| inner.strength() < Operator::Add.strength());
            let link = |(relation, term)| format!(" {} {}", sign(relation), side(term));
            side(first) + &others.iter().map(|(relation, term)| link((*relation, term))).collect::<String>()
        }
        Form::In(value, among) => within(&latex(value), among),
        Form::Range { from, to, has_end } => {
            format!(r"{} \ldots {}{}", latex(from), if *has_end { "" } else { "<" }, latex(to))
        }
        Form::Choice(parts) => {
            let [condition, yes, no] = parts.each_ref().map(latex);
            format!(r"\begin{{cases}} {yes} & \text{{if }} {condition} \\ {no} & \text{{otherwise}} \end{{cases}}")
        }
        Form::Labelled(value, _) => latex(value),
    }
}

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "=",
        Relation::Unequal => r"\ne",
        Relation::Below => "<",
        Relation::AtMost => r"\le",
        Relation::Above => ">",
        Relation::AtLeast => r"\ge",
    }
}

fn bracketed(term: &Term, needs_brackets: impl Fn(Operator) -> bool) -> String {
    match &term.form {
        Form::Binary(operator, ..) if needs_brackets(*operator) => format!("({})", latex(term)),
        _ => latex(term),
    }
}

/// Brackets are added wherever a reader might group it otherwise, as around `b % M` in `a + b % M`.
fn binary(operator: Operator, left: &Term, right: &Term) -> String {
    use Operator::*;
    let bare = |term: &Term| if let Form::Brackets(inner) = &term.form { latex(inner) } else { latex(term) };
    // What follows a sum over a range would read as part of it.
    let closed = |shown: String| match &left.form {
        Form::Call(_, items) if matches!(&items[..], [only] if has_loop(only)) => format!(r"\left( {shown} \right)"),
        _ => shown,
    };
    let mark = match operator {
        Power => return format!("{{{}}}^{{{}}}", closed(latex(left)), bare(right)),
        ShiftLeft if matches!(left.form, Form::Number(1)) => return format!("2^{{{}}}", bare(right)),
        Divide => return format!(r"\left\lfloor \frac{{{}}}{{{}}} \right\rfloor", bare(left), bare(right)),
        Or => r"\text{ or }",
        And => r"\text{ and }",
        BitOr => r"\mid",
        Xor => r"\oplus",
        BitAnd => r"\mathbin{\&}",
        ShiftLeft => r"\ll",
        ShiftRight => r"\gg",
        Add => "+",
        Subtract => "-",
        Multiply => r"\cdot",
        Remainder => r"\bmod",
    };
    let is_unclear = |inner: Operator| match (operator, inner) {
        (Or, And) => true,
        (Or | And, _) | (_, Power | Divide) => false,
        (Add | Subtract | Multiply, _) => inner == Remainder,
        _ => inner != operator,
    };
    format!("{} {mark} {}", closed(bracketed(left, is_unclear)), bracketed(right, is_unclear))
}

fn within(value: &str, among: &Term) -> String {
    match &among.form {
        Form::Range { from, to, has_end } => {
            format!(r"{} \le {value} {} {}", latex(from), if *has_end { r"\le" } else { "<" }, latex(to))
        }
        Form::Call(function, items) if function == "range" => match &items[..] {
            [to] => format!(r"0 \le {value} < {}", latex(&to.value)),
            [from, to] => format!(r"{} \le {value} < {}", latex(&from.value), latex(&to.value)),
            _ => format!(r"{value} \in {}", latex(among)),
        },
        _ => format!(r"{value} \in {}", latex(among)),
    }
}

fn has_loop(item: &Item) -> bool {
    item.clauses.iter().any(|clause| matches!(clause, Clause::For(..)))
}

fn call(function: &str, items: &[Item]) -> String {
    let operator = match function {
        "min" | "max" => format!(r"\{function}"),
        "sum" => r"\sum".into(),
        "any" => r"\bigvee".into(),
        "all" => r"\bigwedge".into(),
        _ => String::new(),
    };
    let item = |item: &Item| {
        let clauses = item.clauses.iter().map(|clause| match clause {
            Clause::If(condition) => latex(condition),
            Clause::For(variable, among) => within(&name(variable), among),
        });
        match Vec::from_iter(clauses) {
            none if none.is_empty() => latex(&item.value),
            conditions if !has_loop(item) || operator.is_empty() => {
                format!(r"{} \;\text{{ if }} {}", latex(&item.value), conditions.join(", "))
            }
            clauses => {
                let value = if let Form::Labelled(value, _) = &item.value.form { value } else { &item.value };
                let under = match &clauses[..] {
                    [only] => only.clone(),
                    _ => format!(r"\begin{{subarray}}{{c}} {} \end{{subarray}}", clauses.join(r" \\ ")),
                };
                format!("{operator}_{{{under}}} {}", bracketed(value, |_| true))
            }
        }
    };
    let each = Vec::from_iter(items.iter().map(item));
    let all = each.join(r",\; ");
    match (function, items) {
        (_, [only]) if has_loop(only) && !operator.is_empty() => all,
        ("abs" | "len", [_]) => format!(r"\lvert {all} \rvert"),
        ("sqrt" | "isqrt", [_]) => format!(r"\lfloor \sqrt{{{all}}} \rfloor"),
        ("min" | "max" | "sum" | "any" | "all", [_, _, ..]) if width(&all) > WIDEST_CHOICES => {
            format!(r"\operatorname{{{function}}} \begin{{dcases}} {} \end{{dcases}}", each.join(r" \\ "))
        }
        ("min" | "max", _) => format!("{operator}({all})"),
        ("sum" | "any" | "all" | "bit" | "popcount" | "int" | "children", _) => {
            format!(r"\operatorname{{{function}}}({all})")
        }
        _ => format!("{}({all})", name(function)),
    }
}
