//! Java. The driver finds the method by reflection, so it takes arrays or lists and any modifiers.

mod outline;

use self::outline::{Outline, READS_INPUT};
use super::{Build, Driver, Source, TypeNames, defines, kinds, nodes, parameter_list, starter_comments};
use crate::language::search::jdk_release;
use crate::problem::signature::{Signature, Type};

pub const DRIVER: Driver =
    Driver { entry_points: &["void main ("], is_script: false, reads_input: READS_INPUT, starter, wrap };
const TYPES: TypeNames = TypeNames {
    scalars: ["boolean", "int", "long", "double", "char", "String"],
    array: "{}[]",
    list: "ListNode",
    tree: "TreeNode",
    void: "void",
};
/// The first with compact source files, instance main methods, module imports and `java.lang.IO`.
const COMPACT_RELEASE: u32 = 25;
pub const DRIVER_CLASS: &str = include_str!("../../../templates/drivers/CounterplayDriver.java");
const IMPORTS: &str =
    "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; ";

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    let function = source.function.as_ref();
    let outline = Outline::of(source.tokens);
    let release = jdk_release(source.tool);
    let older_release = release.filter(|release| *release < COMPACT_RELEASE);
    let main = outline.main(older_release.is_none());
    // A syntax error can make a main seem to be missing or misplaced, and the compiler can say where that is.
    let is_malformed = source.tokens.is_malformed();
    if let Some(release) = older_release.filter(|_| !is_malformed) {
        let feature = match main.filter(|_| function.is_none()) {
            Some(main) if main.owners.is_empty() => Some("a main outside any class (a compact source file)"),
            Some(main) if !main.is_classic => Some("a main other than `public static void main(String[] args)`"),
            _ if source.tokens.has_any(&["import module java"]) => Some("`import module`"),
            _ if outline.uses_standard_io_class() && !source.has_other_files => Some("the class `IO`"),
            _ => None,
        };
        if let Some(feature) = feature {
            return Err(format!(
                "The source needs Java {COMPACT_RELEASE} for {feature}. This judge has Java {release}."
            ));
        }
    }

    let is_compact = outline.is_compact() || function.is_some_and(|function| function.owners.is_empty());
    let implicit_class = is_compact.then(|| outline.free_class_name());
    let class = |owners: &[&str]| outline.package() + &[implicit_class.as_slice(), owners].concat().join("$");
    if let Some(class) = implicit_class.or(outline.public_type) {
        build.name = format!("{class}.java");
    }
    let Some(function) = function else {
        let entry = main.map(|main| class(&main.owners)).or(is_malformed.then(String::new));
        build.entry = entry.ok_or("No main can start the program. Write `public static void main(String[] args)`.")?;
        return Ok(());
    };

    // What we add shares a line with the learner's code, so that its line numbers stay.
    build.inserted = IMPORTS.to_owned();
    if let Some(name) = implicit_class {
        // The compiler would make this class only for a source that has a main.
        let modules = if release >= Some(COMPACT_RELEASE) { "import module java.base; " } else { "" };
        build.inserted += &format!("{modules}class {name} {{ ");
        build.text.push('}');
    }
    build.text.insert_str(outline.imports_end(), &build.inserted);
    build.add("CounterplayDriver.java", DRIVER_CLASS);
    let mut inputs = format!("{} CounterplayDriver.java", build.name);
    for node in nodes(function.signature).filter(|node| !defines(source.tokens, *node, &["class"])) {
        let package = outline.package().strip_suffix('.').map(|name| format!("package {name}; ")).unwrap_or_default();
        let class = match node {
            Type::ListNode => include_str!("../../../templates/drivers/ListNode.java"),
            _ => include_str!("../../../templates/drivers/TreeNode.java"),
        };
        // The source's own file may have any plain name.
        build.add(&format!("given-{node}.java"), &(package + class));
        inputs += &format!(" given-{node}.java");
    }
    build.inputs = Some(inputs);
    let kinds = kinds(function.signature).join(" ");
    build.entry = format!("counterplay.CounterplayDriver {} {} {kinds}", class(&function.owners), function.name);
    Ok(())
}

fn starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{} {name}", TYPES.of(kind)));
    let returns = TYPES.returned(signature);
    let name = &signature.name;
    let comments = starter_comments(signature, "//", |field, kind| format!("{} {field}", TYPES.of(kind)));
    format!("{comments}class Solution {{\n    public {returns} {name}({parameters}) {{\n        \n    }}\n}}\n")
}
