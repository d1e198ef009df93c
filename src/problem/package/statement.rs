//! A package's statement and solution as Markdown, and the public files that go with them.

use std::collections::BTreeMap;

use super::Reader;
use super::data::ShownSample;
use super::listing::MAX_NAME_BYTES;
use super::tree::{MAX_TEXT_BYTES, extension, file_name};
use crate::error::{Error, Result};
use crate::problem::{Assets, Description, MAX_TITLE_CHARS, latex};

const PDF: &str = "statement.pdf";
/// From the best to show to the worst.
const FORMATS: [&str; 5] = ["md", "tex", "pdf", "html", "txt"];
const IMAGES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"];

/// One of the files that hold a text.
struct Document {
    path: String,
    language: String,
}

#[derive(Default)]
struct Text {
    title: Option<String>,
    markdown: String,
    /// The paths of the files that it shows, by their names as assets.
    shows: BTreeMap<String, String>,
}

impl Reader<'_> {
    pub(super) fn statement(&self, shown_samples: &[ShownSample]) -> Result<(Description, Assets)> {
        let document = self.best_document(&["statement", "problem_statement", ""], "problem");
        let document = document.or_else(|| self.beside_manifest("statement"));
        let mut text = document.as_ref().map(|document| self.text(&document.path)).transpose()?.unwrap_or_default();
        if document.is_none() {
            self.tree.warn("The package has no statement.");
        }
        let language = document.as_ref().map_or("en", |document| &document.language);
        let names = &self.config.names;
        let name = names.get(language).or(names.values().next()).filter(|name| !name.trim().is_empty());
        let title = name.map(String::as_str).or(text.title.as_deref()).unwrap_or(&self.tree.name);
        let title: String = title.chars().take(MAX_TITLE_CHARS).collect();
        if name.is_none() {
            self.tree.warn(format!("`problem.yaml` has no `name`, so the problem is called “{title}”."));
        }
        self.append_shown_samples(&mut text.markdown, shown_samples)?;

        for attachment in self.tree.files_under("attachments") {
            let name = attachment.replace('/', "-");
            let path = format!("attachments/{attachment}");
            if name.len() > MAX_NAME_BYTES {
                self.tree.warn_of("Left out attachments whose paths are too long for a name", &path);
            } else if *text.shows.entry(name).or_insert_with(|| path.clone()) != path {
                self.tree.warn_of("Left out attachments whose names are taken", &path);
            }
        }
        let store = |(name, path): (String, String)| Ok((name, self.store_file(&path)?));
        let assets = text.shows.into_iter().map(store).collect::<Result<_>>()?;
        Ok((Description::new(&title, &text.markdown, &self.editorial()?), assets))
    }

    /// Assets are public, so a solution's own files are not among them.
    fn editorial(&self) -> Result<String> {
        let document = self.best_document(&["solution"], "solution").or_else(|| self.beside_manifest("editorial"));
        let Some(Document { path, .. }) = document else { return Ok(String::new()) };
        let text = self.text(&path)?;
        for file in text.shows.values() {
            self.tree.warn_of("Left out the solution's images and PDF files", file);
        }
        Ok(if extension(&path) == "pdf" { String::new() } else { text.markdown })
    }

    fn beside_manifest(&self, stem: &str) -> Option<Document> {
        self.best_document(&[""], stem).filter(|_| self.config.has_manifest)
    }

    /// Files are named `STEM.FORMAT` or `STEM.LANGUAGE.FORMAT`. English comes first.
    fn best_document(&self, folders: &[&str], stem: &str) -> Option<Document> {
        let files =
            folders.iter().flat_map(|folder| self.tree.children(folder).into_iter().map(move |name| (folder, name)));
        let ranked = files.filter_map(|(folder, name)| {
            let (language, format) = match name.split('.').collect::<Vec<_>>()[..] {
                [first, format] if first == stem => ("en", format),
                [first, language, format] if first == stem => (language, format),
                _ => return None,
            };
            let rank = (language.split('-').next() != Some("en"), FORMATS.iter().position(|known| *known == format)?);
            let path = format!("{folder}/{name}").trim_start_matches('/').to_owned();
            Some((rank, Document { path, language: language.to_owned() }))
        });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, document)| document)
    }

    fn text(&self, path: &str) -> Result<Text> {
        let format = extension(path);
        if format == "pdf" {
            let markdown = format!("[Read the statement (PDF)]({PDF})");
            return Ok(Text { title: None, markdown, shows: [(PDF.to_owned(), path.to_owned())].into() });
        }
        let source = self.config.with_constants(&self.tree.text(path)?)?;
        let folder = path.rsplit_once('/').map(|(folder, _)| folder);
        let beside =
            folder.into_iter().flat_map(|folder| self.tree.files_under(folder).map(move |inner| (folder, inner)));
        let images: Vec<_> = beside.filter(|(_, inner)| IMAGES.contains(&extension(inner).as_str())).collect();
        let mut text = Text::default();
        match format.as_str() {
            "tex" => {
                let names: Vec<String> = images.iter().map(|(_, inner)| file_name(inner).to_owned()).collect();
                let converted = latex::to_markdown(&source, &names);
                converted.warnings.into_iter().for_each(|warning| self.tree.warn(warning));
                (text.title, text.markdown) = (converted.title, converted.markdown);
            }
            "md" => text.markdown = source.replace("{{nextsample}}", "").replace("{{remainingsamples}}", ""),
            "html" => {
                self.tree.warn_of("An HTML statement is shown as its text alone", path);
                let plain = ammonia::Builder::empty()
                    .clean_content_tags(["script", "style", "title"].into())
                    .clean(&source)
                    .to_string();
                text.markdown = plain.lines().map(str::trim).collect::<Vec<_>>().join("\n");
            }
            _ => text.markdown = code_block(&source),
        }
        // Only what the text shows is made public: a picture of the solution may lie in the same folder.
        for (folder, inner) in images {
            let name = file_name(inner);
            if name != inner {
                text.markdown = text.markdown.replace(&format!("]({inner}"), &format!("]({name}"));
            }
            if [name.to_owned(), name.replace(' ', "%20")].iter().any(|written| mentions(&text.markdown, written)) {
                text.shows.entry(name.to_owned()).or_insert_with(|| format!("{folder}/{inner}"));
            }
        }
        Ok(text)
    }

    fn append_shown_samples(&self, markdown: &mut String, shown_samples: &[ShownSample]) -> Result<()> {
        let block = |path: &str| self.tree.text(path).map(|text| code_block(&text));
        for (number, sample) in (1..).zip(shown_samples) {
            markdown.push_str(&match sample {
                ShownSample::Interaction(path) => {
                    let key = "Your program reads the lines marked `<`, and writes those marked `>`.";
                    format!("\n\n## Sample interaction {number}\n\n{key}\n\n{}", block(path)?)
                }
                ShownSample::Pair { input, output } => {
                    format!("\n\n## Sample {number}\n\nInput:\n\n{}\n\nOutput:\n\n{}", block(input)?, block(output)?)
                }
            });
            if markdown.len() as u64 > MAX_TEXT_BYTES {
                let limit = MAX_TEXT_BYTES >> 20;
                return Err(Error::TooLarge(format!("A statement with its samples may be at most {limit} MiB.")));
            }
        }
        Ok(())
    }
}

/// Whether the file is named, and not merely the end of another's name.
fn mentions(markdown: &str, name: &str) -> bool {
    markdown.match_indices(name).any(|(start, _)| markdown[..start].ends_with(['(', '<', '/', '"', ' ']))
}

fn code_block(text: &str) -> String {
    let fence = latex::fence(text, 3);
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}
