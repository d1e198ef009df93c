//! JavaScript, as a CommonJS script or an ES module.

use super::{Build, Driver, Source, TypeNames, kinds, parameter_list, starter_comments};
use crate::problem::signature::Signature;

pub const DRIVER: Driver = Driver {
    entry_points: &["console . log", "process ."],
    is_script: true,
    reads_input: &["stdin", "readFileSync ( 0", "readSync ( 0", "readFile ( 0"],
    starter,
    wrap,
};
const TYPES: TypeNames = TypeNames {
    scalars: ["boolean", "number", "number", "number", "string", "string"],
    array: "{}[]",
    list: "ListNode | null",
    tree: "TreeNode | null",
    void: "void",
};

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    let tokens = source.tokens;
    let mut statements = tokens.find("import").chain(tokens.find("export"));
    if statements.any(|i| tokens.all[i].depth == 0 && tokens.text(i + 1) != "(") {
        build.name = "solution.mjs".into();
    }
    // A copy is run. The syntax is checked without our last line, so that no message points at it.
    let mut copy = build.text.clone();
    if let Some(function) = &source.function {
        // What is under `require.main === module` is the learner's own test.
        for main in tokens.find("require . main").map(|i| tokens.all[i + 2]) {
            copy.replace_range(main.offset..main.end, "_own");
        }
        let places = [function.owners.last().unwrap_or(&"Solution"), function.name, "module", "ListNode", "TreeNode"];
        let places = places.map(|name| format!("typeof {name} === 'undefined' ? null : {name}")).join(", ");
        copy += &format!(";counterplayDrive({:?}, {:?}, {places});\n", function.name, kinds(function.signature));
        build.add("driver.cjs", include_str!("../../../templates/drivers/driver.cjs"));
        build.entry = "--require={folder}/driver.cjs".into();
    }
    build.add(&format!("run/{}", build.name), &copy);
    build.entry += &format!(" {{folder}}/run/{}", build.name);
    Ok(())
}

fn starter(signature: &Signature) -> String {
    let documented: String =
        signature.parameters.iter().map(|it| format!(" * @param {{{}}} {}\n", TYPES.of(it.kind), it.name)).collect();
    let returns = TYPES.returned(signature);
    let name = &signature.name;
    let parameters = parameter_list(signature, |name, _| name.to_owned());
    let comments = starter_comments(signature, "//", |field, _| field.to_owned());
    comments
        + &format!(
            "/**\n{documented} * @return {{{returns}}}\n */\nvar {name} = function ({parameters}) {{\n    \n}};\n"
        )
}
