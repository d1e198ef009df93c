pub struct Converted {
    pub title: Option<String>,
    pub markdown: String,
    pub warnings: Vec<String>,
}

pub fn to_markdown(source: &str, _assets: &[String]) -> Converted {
    Converted { title: None, markdown: source.to_owned(), warnings: Vec::new() }
}
