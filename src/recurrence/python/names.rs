//! A recurrence's own names, where Python allows them.

/// Keywords, what the translation calls, and words by which the judge would take a function for a whole program.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    Solution ValueError abs all any between bin cache children divide inf int isqrt len max min ord range self sum sys \
    exit fileinput input open print quit read stdin stdout";

/// Those of the function, its parameters, the constants and the tables.
pub struct Names(Vec<String>);

impl Names {
    pub fn beside(function_name: &str) -> Self {
        Self(vec![function_name.to_owned()])
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let name = self.free(wanted, |_| false);
        self.0.push(name.clone());
        name
    }

    pub fn free(&self, wanted: &str, is_local: impl Fn(&str) -> bool) -> String {
        // Within a class, Python changes a name that starts with two underscores.
        let mut name = wanted.trim_start_matches('_').to_owned();
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, 'x');
        }
        while self.0.contains(&name) || is_local(&name) || RESERVED.split(' ').any(|word| word == name) {
            name.push('_');
        }
        name
    }
}
