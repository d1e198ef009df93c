//! The name and explanation that an author gives to a known-wrong solution.

use serde::{Deserialize, Serialize};

use super::Spec;
use super::oracle::Mistake;
use crate::error::{Error, Result};
use crate::game::misconception;
use crate::text::{grouped, is_invisible};

const MAX_NAME_CHARS: usize = 80;
const MAX_EXPLANATION_CHARS: usize = 1_000;
/// The name follows, so that a list of results can show it without reading a report or an old version of the problem.
const ID_PREFIX: &str = "author:";

/// Plain text. Solutions of one name are variants of one mistake.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MistakeText {
    pub name: String,
    pub explanation: String,
}

impl MistakeText {
    /// Each becomes one line. None if both are blank.
    pub fn new(name: &str, explanation: &str) -> Result<Option<Self>> {
        let name = one_line("name", name, MAX_NAME_CHARS)?;
        let explanation = one_line("explanation", explanation, MAX_EXPLANATION_CHARS)?;
        if name.is_empty() != explanation.is_empty() {
            return Err(Error::invalid("A mistake needs both a name and an explanation."));
        }
        Ok((!name.is_empty()).then_some(Self { name, explanation }))
    }
}

fn one_line(part: &str, text: &str, max_chars: usize) -> Result<String> {
    let line = text.replace(is_invisible, "").split_whitespace().collect::<Vec<_>>().join(" ");
    let length = line.chars().count();
    if length > max_chars {
        let [length, limit] = [length, max_chars].map(|count| grouped(count as i128));
        Err(Error::Invalid(format!("The mistake's {part} has {length} characters, but the limit is {limit}.")))
    } else if line.contains(char::is_control) {
        Err(Error::Invalid(format!("The mistake's {part} has a control character.")))
    } else {
        Ok(line)
    }
}

impl From<&MistakeText> for Mistake {
    fn from(MistakeText { name, explanation }: &MistakeText) -> Self {
        Self { id: format!("{ID_PREFIX}{name}"), name: name.clone(), explanation: explanation.clone() }
    }
}

impl Mistake {
    /// By the id that a result stores. That does not hold an author's explanation, which [`Spec::mistake`] adds.
    pub fn find(id: &str) -> Option<Self> {
        let Some(name) = id.strip_prefix(ID_PREFIX) else { return misconception::find(id).map(Self::from) };
        let explanation = "The problem's author named this mistake. Each result that shows it has their explanation.";
        Some(Self { id: id.to_owned(), name: name.to_owned(), explanation: explanation.to_owned() })
    }

    pub fn is_authors(&self) -> bool {
        self.id.starts_with(ID_PREFIX)
    }
}

impl Spec {
    /// [`Mistake::find`], with the author's explanation if this version has a mistake of that name.
    pub fn mistake(&self, id: &str) -> Option<Mistake> {
        let of_programs = self.solutions.iter().filter_map(|solution| solution.mistake.as_ref()).map(Mistake::from);
        let of_recurrences = self.recurrence_solver().into_iter().flat_map(|solver| &solver.mistakes);
        let mut named = of_programs.chain(of_recurrences.map(|(mistake, _)| mistake.clone()));
        named.find(|mistake| mistake.id == id).or_else(|| Mistake::find(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Content, Solution, Sources};

    #[test]
    fn the_text_is_tidied_and_bounded() {
        let text = MistakeText::new(" Off  by\u{200b} one ", "It stops\r\nearly.").unwrap().unwrap();
        assert_eq!((&*text.name, &*text.explanation), ("Off by one", "It stops early."));
        assert_eq!(MistakeText::new(" ", "\n").unwrap(), None);
        assert!(MistakeText::new(&"é".repeat(80), &"é".repeat(1_000)).is_ok());
        for (name, explanation, cause) in [
            (&*"n".repeat(81), "e", "name has 81 characters, but the limit is 80"),
            ("n", &*"e".repeat(1_001), "explanation has 1,001 characters, but the limit is 1,000"),
            ("n\u{1b}[2J", "e", "control character"),
            ("n", "", "both"),
            ("", "e", "both"),
        ] {
            assert!(MistakeText::new(name, explanation).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn an_authors_id_gives_its_name_back_and_is_never_a_games() {
        let text = MistakeText::new("greedy", "Largest coin first.").unwrap();
        let mistake = Mistake::from(text.as_ref().unwrap());
        assert_eq!(Mistake::find(&mistake.id).unwrap().name, "greedy");
        assert!(mistake.is_authors() && !Mistake::find("greedy").unwrap().is_authors());

        let bare = Solution::in_folder("wrong_answer", Sources::single("a.py", Content::Text("".into()))).unwrap();
        let stored = serde_json::to_string(&bare).unwrap();
        assert!(!stored.contains("mistake") && serde_json::from_str::<Solution>(&stored).unwrap() == bare);
        let spec = Spec { solutions: vec![Solution { mistake: text, ..bare }], ..Spec::default() };
        assert_eq!(spec.mistake(&mistake.id), Some(mistake));
    }
}
