//! Holds the source to the layers that `docs/architecture.md` describes.

use std::fs;

use crate::routes::source::files_under;

/// Each may import only those after it.
const LAYERS: [&str; 19] = [
    "cli",
    "web",
    "policy",
    "contest",
    "course",
    "play",
    "submission",
    "catalog",
    "account",
    "queue",
    "judge",
    "language",
    "problem",
    "sandbox",
    "game",
    "db",
    "budget",
    "error",
    "text",
];

/// Each of the layer's files, without its comments.
fn code_of(layer: &str) -> Vec<(String, String)> {
    let belongs = |name: &str| name.contains(&format!("/src/{layer}/")) || name.ends_with(&format!("/src/{layer}.rs"));
    let names = files_under("src").into_iter().map(|file| file.display().to_string()).filter(|name| belongs(name));
    let code = |name: String| {
        let text = fs::read_to_string(&name).unwrap();
        (
            name,
            text.lines()
                .filter(|line| !line.trim_start().starts_with("//") && !line.contains("policy::permit"))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    };
    let files: Vec<_> = names.map(code).collect();
    assert!(!files.is_empty(), "there is no src/{layer}");
    files
}

fn assert_free_of(layer: &str, words: &[String]) {
    for (name, code) in code_of(layer) {
        for word in words {
            assert!(!code.contains(word), "{name} uses {word}");
        }
    }
}

#[test]
fn imports_point_down() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let above: Vec<_> = LAYERS[..index].iter().map(|above| format!("crate::{above}")).collect();
        assert_free_of(layer, &above);
    }
}

#[test]
fn only_the_features_write_sql_and_only_the_web_speaks_http() {
    for layer in ["cli", "web", "policy", "judge", "problem", "sandbox", "game"] {
        assert_free_of(layer, &["sqlx::".into()]);
    }
    for layer in &LAYERS[2..] {
        assert_free_of(layer, &["actix_web".into()]);
    }
    assert_free_of("game", &["std::fs".into(), "async ".into(), "tokio::".into()]);
}
