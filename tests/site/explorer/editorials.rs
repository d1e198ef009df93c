//! The fenced blocks of an editorial that become maths and explorers.

use std::fs;
use std::path::Path;

use super::recurrences::explore;
use crate::support::{Client, Reply, Site, texts};

/// The slug and the manifest of each built-in problem.
fn built_in() -> Vec<(String, toml::Table)> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("problems")).unwrap().map(Result::unwrap);
    let read = |folder: fs::DirEntry| {
        let manifest = fs::read_to_string(folder.path().join("problem.toml")).ok()?;
        Some((folder.file_name().into_string().unwrap(), toml::from_str(&manifest).unwrap()))
    };
    folders.filter_map(read).collect()
}

fn preview(admin: &Client, slug: &str, editorial: &str) -> Reply {
    let fields = [("title", "T"), ("statement", "S"), ("editorial", editorial), ("revision", "1"), ("preview", "true")];
    admin.post(&format!("/admin/problems/{slug}"), &fields).expect(200)
}

#[test]
fn every_built_in_problem_draws_its_editorials_blocks_and_its_first_sample() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    for (slug, manifest) in built_in() {
        let editorial = admin.get(&format!("/problems/{slug}/editorial")).expect(200);
        assert!(!editorial.has(".language-explorer, .language-recurrence"), "{slug}");
        // An interactive problem has no table of its own.
        if !manifest.contains_key("game") && !manifest.contains_key("recurrence") {
            continue;
        }
        let usual = admin.get(&format!("/problems/{slug}/explore")).expect(200);
        assert!(usual.has(".explorer .value"), "{slug}");
        if manifest.contains_key("recurrence") {
            assert!(editorial.has(".stated math") && editorial.has(".explorer .value"), "{slug}");
            let sample =
                manifest["tests"].as_array().unwrap().iter().find(|test| test.get("sample").is_some()).unwrap();
            let page = explore(&admin, &slug, sample["input"].as_str().unwrap(), "").expect(200);
            assert_eq!(texts(&page, ".value"), texts(&usual, ".value"), "{slug}");
            let answer = format!("The answer is {}.", sample["answer"].as_str().unwrap().replace('-', "−"));
            assert!(page.text_of(".explore-result").starts_with(&answer), "{slug}");
        }
    }
}

#[test]
fn every_built_in_recurrence_and_mistake_converts_to_mathml() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let mut converted = 0;
    for (slug, manifest) in built_in() {
        let Some(recurrence) = manifest.get("recurrence") else { continue };
        let mistakes = recurrence.get("mistakes").and_then(toml::Value::as_array).into_iter().flatten();
        let fenced = |it: &toml::Value| format!("```recurrence\n{}\n```\n", it["source"].as_str().unwrap());
        for blocks in Vec::from_iter(mistakes.chain([recurrence]).map(fenced)).chunks(8) {
            let page = preview(&admin, &slug, &blocks.concat());
            assert_eq!(texts(&page, "#preview code, #preview merror"), [""; 0], "{slug}");
            assert!(texts(&page, ".stated > p").iter().all(|text| !text.contains(['$', '\\'])), "{slug}");
            assert_eq!(page.select(".stated").len(), blocks.len(), "{slug}");
            converted += blocks.len();
        }
    }
    assert!(converted > 100);
}

#[test]
fn the_preview_draws_blocks_and_leaves_bad_ones_as_code_and_the_api_fills_the_recurrence_in() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let text = "```explorer\n[5, 9]\n```\n\n```recurrence\n```\n\n```explorer\n[<5>]\n```\n\n```recurrence\nf(\n```";
    let page = preview(&admin, "house-robber", text);
    assert!(page.has(".explorer + .stated mtd.case"));
    assert_eq!(texts(&page, "#preview pre code"), ["[<5>]", "f("]);

    let (_, manifest) = built_in().into_iter().find(|(slug, _)| slug == "house-robber").unwrap();
    let source = manifest["recurrence"]["source"].as_str().unwrap().trim();
    assert_eq!(page.first(".stated details pre").raw_text, source);
    let sent = site.api("admin-1").get("/problems/house-robber/editorial").expect(200).json();
    assert!(sent["editorial"].as_str().unwrap().contains(&format!("$$\n\n```recurrence\n{source}\n```\n")));
}
