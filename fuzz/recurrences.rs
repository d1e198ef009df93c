//! Recurrences: any text is read or refused with a sentence, and one that is read has a table that agrees with its answer.

use crate::recurrence::{Argument, Cause, Limits, Recurrence, Type, maths};

/// One input of each type, with a value and an empty or extreme one.
fn inputs() -> [(&'static str, Type, [Argument; 2]); 6] {
    let list = |values: &[i64]| Argument::List(values.iter().copied().map(Argument::Int).collect());
    let text = |text: &str| list(&Vec::from_iter(text.bytes().map(i64::from)));
    let tree = Argument::Tree(vec![Some(3), Some(2), None, Some(-1), Some(4)]);
    [
        ("nums", Type::Int.list(), [list(&[2, -7, 9, 0, 9]), list(&[i64::MAX, i64::MIN])]),
        ("grid", Type::Int.list().list(), [Argument::List(vec![list(&[1, 3]), list(&[0, 5])]), list(&[])]),
        ("s", Type::Char.list(), [text("ab12a"), text("")]),
        ("words", Type::Char.list().list(), [Argument::List(vec![text("ab"), text("")]), list(&[])]),
        ("root", Type::Node, [tree, Argument::Tree(Vec::new())]),
        ("k", Type::Int, [Argument::Int(4), Argument::Int(i64::MIN)]),
    ]
}

pub fn check(input: &[u8]) {
    let source = String::from_utf8_lossy(input);
    let inputs = inputs();
    let drawn = maths(&source, &inputs.each_ref().map(|(name, ..)| *name));
    let parameters = inputs.each_ref().map(|(name, kind, _)| (name.to_string(), kind.clone()));
    for returns in [Type::Int, Type::Bool] {
        match Recurrence::read(&source, &parameters, returns) {
            Ok(recurrence) => {
                assert!(drawn.is_ok(), "{drawn:?}");
                for which in 0..2 {
                    check_table(&recurrence, &inputs.each_ref().map(|(.., values)| values[which].clone()));
                }
            }
            Err(error) => assert!(error.message.contains(' ') && error.line != Some(0), "{error:?}"),
        }
    }
}

fn check_table(recurrence: &Recurrence, arguments: &[Argument]) {
    let solved = recurrence.solve(arguments, Limits::SHOWN);
    let table = recurrence.tabulate(arguments, Limits::SHOWN);
    match (&solved, &table.answer) {
        (Ok(solved), Some(answer)) => assert_eq!(answer.value, i128::from(solved.answer)),
        // Showing the working costs steps of its own.
        (Ok(_), None) => assert_eq!(table.fault.as_ref().map(|fault| fault.cause), Some(Cause::Limit)),
        (Err(fault), answer) => assert!(answer.is_none() && table.fault.is_some(), "{fault:?}"),
    }
    for (place, cell) in table.cells.iter().enumerate() {
        assert!(cell.derivation.reads.iter().all(|read| *read < place), "{cell:?}");
    }
    assert!(table.traceback().iter().all(|place| *place < table.cells.len()));
    if let Some(grids) = table.grids() {
        let drawn = grids.iter().flat_map(|grid| grid.cells.iter().flatten().flatten());
        assert_eq!(drawn.count(), table.cells.len());
    }
}
