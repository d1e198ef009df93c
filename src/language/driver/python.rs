//! Python. Whole programs go through the driver too, which lifts the recursion limit.

use super::{Build, Driver, Source, TypeNames, kinds, parameter_list, starter_comments};
use crate::problem::signature::Signature;

pub const DRIVER: Driver = Driver {
    entry_points: &["print (", "stdout", "__name__", "while", "exit (", "quit (", "import os", "import time"],
    is_script: true,
    reads_input: &["input (", "stdin", "open ( 0", "read ( 0", "fileinput"],
    starter,
    wrap,
};
const TYPES: TypeNames = TypeNames {
    scalars: ["bool", "int", "int", "float", "str", "str"],
    array: "list[{}]",
    list: "Optional[ListNode]",
    tree: "Optional[TreeNode]",
    void: "None",
};

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    build.add("driver.py", include_str!("../../../templates/drivers/driver.py"));
    build.entry = match &source.function {
        Some(function) => format!("--function {} {}", function.name, kinds(function.signature).join(" ")),
        None => "--program".into(),
    };
    Ok(())
}

fn starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{name}: {}", TYPES.of(kind)));
    let returns = TYPES.returned(signature);
    let name = &signature.name;
    let comments = starter_comments(signature, "#", |field, _| field.to_owned());
    format!("{comments}class Solution:\n    def {name}(self, {parameters}) -> {returns}:\n        pass\n")
}
