//! What each command becomes.

use super::scanner::Scanner;
use super::writer::{Mode, REFERENCE, Writer, block, end_paragraph, space};
use super::{maths, symbols};

const IMAGE_ENDINGS: [&str; 7] = ["", ".png", ".jpg", ".jpeg", ".svg", ".gif", ".pdf"];
/// These only arrange the printed page.
const LAYOUT: &str = "noindent indent centering raggedright raggedleft hline toprule midrule bottomrule newpage \
    clearpage pagebreak nopagebreak smallskip medskip bigskip vfill tiny scriptsize footnotesize small normalsize \
    large Large LARGE huge Huge rm sf sc rmfamily sffamily scshape normalfont upshape relax protect xspace maketitle \
    displaystyle nextsample remainingsamples - / @ !";
/// These show their argument as it is.
const UNSTYLED: &str = "text textrm textsf textsc textup textnormal mbox hbox fbox centerline num";

impl Writer<'_> {
    pub fn command(&mut self, name: &str, scanner: &mut Scanner, out: &mut String) {
        if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            scanner.skip_spaces();
        }
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        match name {
            "problemname" => {
                let title = self.one_line(scanner.argument(), Mode::Plain).replace(REFERENCE, "");
                self.title = Some(title).filter(|title| !title.is_empty());
            }
            "section" | "subsection" | "subsubsection" | "paragraph" => {
                scanner.eat("*");
                scanner.option();
                let title = self.one_line(scanner.argument(), Mode::Markdown);
                block(&format!("{} {title}", if name == "section" { "##" } else { "###" }), out);
            }
            "begin" => {
                let name = scanner.argument();
                self.environment(name, scanner.environment(name), out);
            }
            "emph" | "textit" | "textsl" | "underline" => self.styled("*", scanner.argument(), out),
            "textbf" => self.styled("**", scanner.argument(), out),
            "sout" => self.styled("~~", scanner.argument(), out),
            "texttt" => self.styled("`", scanner.argument(), out),
            "em" | "it" | "sl" | "itshape" => self.styled("*", scanner.take(scanner.rest.len()), out),
            "bf" | "bfseries" => self.styled("**", scanner.take(scanner.rest.len()), out),
            "tt" | "ttfamily" => self.styled("`", scanner.take(scanner.rest.len()), out),
            "verb" | "lstinline" => self.code(scanner.verbatim(), out),
            "(" => self.formula(scanner.until(r"\)"), out),
            "[" => block(&maths::display(scanner.until(r"\]")), out),
            "ensuremath" => self.formula(scanner.argument(), out),
            "textsuperscript" => self.formula(&format!(r"{{}}^{{\text{{{}}}}}", scanner.argument()), out),
            "textsubscript" => self.formula(&format!(r"{{}}_{{\text{{{}}}}}", scanner.argument()), out),
            "enquote" => *out += &format!("“{}”", self.one_line(scanner.argument(), Mode::Markdown)),
            "\\" | "newline" | "linebreak" => {
                scanner.eat("*");
                scanner.option();
                if !out.is_empty() && !out.ends_with('\n') {
                    out.push_str("\\\n");
                }
            }
            "par" => end_paragraph(out),
            " " | "\n" | "\t" | ";" | ":" | "quad" | "qquad" | "hfill" | "space" => space(out),
            "," | "thinspace" => out.push('\u{202f}'),
            "href" | "url" => self.link(name == "href", scanner, out),
            "includegraphics" => {
                scanner.option();
                self.image(scanner.argument(), out);
            }
            "illustration" => {
                scanner.argument();
                end_paragraph(out);
                self.image(scanner.argument(), out);
                self.caption("", scanner.argument(), out);
            }
            "caption" => {
                let is_numbered = !scanner.eat("*");
                scanner.option();
                let label = self.float.filter(|_| is_numbered).map(|(kind, number)| format!("{kind} {number}: "));
                self.caption(&label.unwrap_or_default(), scanner.argument(), out);
            }
            "label" => {
                let label = label_key(scanner.argument());
                self.labels.extend(self.float.map(|(_, number)| (label, number)));
            }
            "ref" | "eqref" => *out += &format!("{REFERENCE}{}{REFERENCE}", label_key(scanner.argument())),
            "footnote" => {
                let note = self.one_line(scanner.argument(), Mode::Markdown);
                self.footnotes.push(note);
                *out += &symbols::superscript(self.footnotes.len());
            }
            "end" | "vspace" | "hspace" | "cline" | "cmidrule" | "color" | "textcolor" | "rowcolor" | "cellcolor"
            | "usepackage" | "documentclass" | "pagestyle" | "phantom" | "scalebox" | "parbox" | "raisebox" => {
                scanner.skip_arguments(1);
            }
            "setlength" | "addtolength" | "setcounter" | "multicolumn" | "multirow" | "resizebox" | "rule" => {
                scanner.skip_arguments(2);
            }
            _ if is_among(LAYOUT) || is_among(UNSTYLED) => {}
            _ => self.sign(name, scanner, out),
        }
    }

    /// A symbol, an accent, or a command that is not known.
    fn sign(&mut self, name: &str, scanner: &mut Scanner, out: &mut String) {
        if let Some(symbol) = symbols::symbol(name) {
            self.text(symbol, out);
        } else if let Some(mark) = symbols::accent(name) {
            match self.one_line(scanner.argument(), Mode::Plain) {
                base if base.is_empty() => self.text(name, out),
                base => self.text(&symbols::accented(&base, mark), out),
            }
        } else {
            self.warn(format!("The statement uses \\{name}, which is not supported; its text is kept."));
            if !scanner.rest.starts_with('{') {
                self.text(&format!("\\{name} "), out);
            }
        }
    }

    fn link(&mut self, has_text: bool, scanner: &mut Scanner, out: &mut String) {
        let address = scanner.argument().trim().replace(['\\', '<', '>', '\n', REFERENCE], "");
        let mut text = String::new();
        if has_text {
            text = self.one_line(scanner.argument(), Mode::Markdown);
        } else {
            self.text(&address, &mut text);
        }
        // After an exclamation mark, a link would read as an image.
        if out.ends_with('!') {
            out.insert(out.len() - 1, '\\');
        }
        *out += &format!("[{text}](<{address}>)");
    }

    fn image(&mut self, path: &str, out: &mut String) {
        let wanted = path.trim().rsplit('/').next().unwrap_or_default().replace(['{', '}', '"'], "");
        let mut names = IMAGE_ENDINGS.iter().map(|ending| format!("{wanted}{ending}"));
        let Some(name) = names.find_map(|name| self.assets.iter().find(|asset| asset.eq_ignore_ascii_case(&name)))
        else {
            self.warn(format!("The statement's image “{wanted}” is not in the package."));
            return self.text(&format!("(missing image: {wanted})"), out);
        };
        let address = if name.contains([' ', '(', ')']) { format!("<{name}>") } else { name.clone() };
        let description = self.float.map_or("Illustration".into(), |(kind, number)| format!("{kind} {number}"));
        if name.to_ascii_lowercase().ends_with(".pdf") {
            self.warn(format!("The statement's image “{name}” is a PDF, so it is linked and not shown."));
            *out += &format!("[{description} (PDF)]({address})");
        } else {
            *out += &format!("![{description}]({address})");
        }
    }

    fn caption(&mut self, label: &str, source: &str, out: &mut String) {
        let mut caption = String::new();
        self.styled("*", &format!("{label}{}", source.trim()), &mut caption);
        block(&caption, out);
    }
}

/// Without what a later step would escape or fold.
fn label_key(label: &str) -> String {
    label.replace(|letter: char| letter.is_whitespace() || letter == '|' || letter == REFERENCE, "")
}
