//! What a whole program reads and prints in place of being called, in words for the statement.

use super::{Scalar, Signature, Structure, Type};

impl Signature {
    pub fn program_format(&self) -> String {
        let names: Vec<_> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let result =
            self.in_place.as_ref().map_or_else(|| "its result".into(), |name| format!("{name} after the change"));
        let mut text = format!(
            "A whole program reads the number of cases, then each case's arguments in order: {}. It prints one line \
             for each case: {result}.",
            names.join(", ")
        );
        let has = |structure| Type::ALL.iter().any(|kind| kind.structure() == structure && self.uses(*kind));
        let holds = |scalar| Type::ALL.iter().any(|kind| kind.scalar() == scalar && self.uses(*kind));
        let is_text = |kind: Type| matches!(kind.scalar(), Scalar::Char | Scalar::String);
        let prints_bare = matches!(self.returns, Type::String | Type::StringArray);
        let quotes = self.parameters.iter().any(|it| is_text(it.kind)) || is_text(self.returns) && !prints_bare;
        let sentences = [
            (has(Structure::Array) || has(Structure::Grid), "An array is its length and then its elements."),
            (has(Structure::Grid), "An array of arrays is its number of rows and then each row as an array."),
            (has(Structure::List), "A list is its length and then its values."),
            (
                has(Structure::Tree),
                "A tree is a count and then that many tokens: its values level by level, with null for each missing \
                 child, up to the last value.",
            ),
            (holds(Scalar::Bool), "A bool is true or false."),
            (
                quotes,
                "Text is one token. If it is empty or has white space, it is a JSON string with \\u escapes, such as \
                 \"\" or \"a\\u0020b\".",
            ),
            (prints_bare, "Print the text of a result as it is, with no quotation marks."),
        ];
        for (_, sentence) in sentences.iter().filter(|(applies, _)| *applies) {
            text += &format!(" {sentence}");
        }
        text
    }
}
