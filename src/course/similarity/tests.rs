use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::ranking::Corpus;
use crate::game::rng::Rng;
use crate::judge::code::Code;
use crate::language::Language;

const NAMES: [&str; 4] = ["row", "gap", "left", "n"];
const OTHER_NAMES: [&str; 4] = ["größe", "n", "len", "_x1"];

/// Statements that differ with the seed, and whose names and spacing are the caller's.
fn statements(seed: u64, count: usize, names: [&str; 4], space: &str, line_end: &str) -> String {
    let mut rng = Rng::new(seed);
    let statement = |_| {
        let picks = rng.row(8, 0, 3);
        let name = |i: usize| names[picks[i] as usize];
        let mark = |i: usize| ["+", "-", "*", "%"][picks[i] as usize];
        let tokens =
            [name(0), "[", name(1), "]", "=", name(2), mark(3), "(", name(4), mark(5), name(6), ")", mark(7), "2"];
        tokens.join(space) + line_end
    };
    (0..count).map(statement).collect()
}

fn plain(seed: u64, count: usize) -> String {
    statements(seed, count, NAMES, "", ";\n")
}

fn corpus(language: Language, sources: &[String], given: &[String]) -> Corpus {
    let codes = |sources: &[String]| sources.iter().map(|it| Code { language, source: it.clone() }).collect::<Vec<_>>();
    Corpus::new(codes(sources).iter(), &codes(given), sources.len())
}

#[test]
fn a_renamed_reformatted_commented_and_padded_copy_ranks_first_in_every_language() {
    for language in Language::ALL {
        let line_end = if language == Language::Python { " # it's mine\r\n\r\n" } else { "; /* it's */ // mine\r\n" };
        let mut sources: Vec<_> = (0..20).map(|seed| plain(seed, 8)).collect();
        sources.push(plain(99, 20) + &statements(7, 8, OTHER_NAMES, "  ", line_end));
        let ranked = corpus(language, &sources, &[]).ranked();
        assert_eq!((ranked[0].first, ranked[0].second), (7, 20), "{language:?}: {ranked:?}");
        assert!(ranked[0].evidence > 75 && ranked[1..].iter().all(|other| other.evidence < 40), "{ranked:?}");
    }
}

#[test]
fn starter_code_counts_for_nothing_even_if_only_two_kept_it() {
    let starter = plain(50, 12);
    let sources = [starter.clone() + &plain(1, 2), starter.clone() + &plain(2, 2), plain(3, 8)];
    assert_eq!(corpus(Language::C, &sources, &[]).ranked().len(), 1);
    assert_eq!(corpus(Language::C, &sources, &[starter]).ranked(), []);
}

#[test]
fn what_most_of_the_class_shares_counts_for_nothing_and_is_not_marked() {
    let idiom = plain(50, 12);
    let mut sources: Vec<_> = (0..8).map(|seed| idiom.clone() + &plain(seed, 4)).collect();
    assert_eq!(corpus(Language::Java, &sources, &[]).ranked(), []);
    sources.push(sources[2].clone());
    let corpus = corpus(Language::Java, &sources, &[]);
    assert_eq!(corpus.ranked().iter().map(|pair| (pair.first, pair.second)).collect::<Vec<_>>(), [(2, 8)]);
    assert!(corpus.shared(2, 8)[0].start > idiom.len() - plain(50, 1).len());
}

#[test]
fn what_fewer_share_is_stronger_evidence() {
    let sources: Vec<_> = [1, 1, 1, 1, 1, 2, 2].into_iter().chain(10..20).map(|seed| plain(seed, 6)).collect();
    let corpus = corpus(Language::Rust, &sources, &[]);
    assert!(corpus.evidence(5, 6) > corpus.evidence(0, 1) && corpus.evidence(0, 1) > corpus.evidence(0, 5));
}

#[test]
fn a_ring_is_listed_however_few_others_chose_its_language() {
    let code = |source| Code { language: Language::Java, source };
    // With one more line each, the programs of a ring are no longer identical.
    for (ring, own_lines, others, class_size) in
        [(4, 0, 0, 4), (4, 0, 2, 6), (4, 0, 1, 40), (4, 1, 1, 40), (7, 1, 0, 40)]
    {
        let copies = (0..ring).map(|seed| plain(50, 8) + &plain(seed, own_lines));
        let codes: Vec<_> = copies.chain((0..others).map(|seed| plain(20 + seed, 8))).map(code).collect();
        let ranked = Corpus::new(codes.iter(), &[], class_size).ranked();
        assert_eq!(ranked.len() as u64, ring * (ring - 1) / 2, "{ring} of {class_size}: {ranked:?}");
        assert!(ranked.iter().all(|pair| (pair.second as u64) < ring), "{ranked:?}");
    }
}

#[test]
fn the_boilerplate_of_a_language_that_few_chose_makes_no_pair() {
    let codes: Vec<_> =
        (0..5).map(|seed| Code { language: Language::Java, source: plain(50, 3) + &plain(seed, 8) }).collect();
    assert_eq!(Corpus::new(codes.iter(), &[], 40).ranked(), []);
}

const PIECES: &[&str] = &["a ", "é", "[b+1]", "'é/dev/stdin'", "\"", "/*", "#", "\n", "if(a<b)", "{", ",", "x=y*2-z;"];

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_index_agrees_with_comparing_each_pair_and_marks_whole_characters(
        pieces in prop::collection::vec(prop::collection::vec(prop::sample::select(PIECES), 0..60), 1..4),
        language in prop::sample::select(&Language::ALL[..]),
    ) {
        let mut sources: Vec<_> = pieces.iter().map(|pieces| pieces.concat()).collect();
        sources.push(sources.concat());
        let corpus = corpus(language, &sources, &[]);
        let ranked = corpus.ranked();
        for (first, second) in (0..sources.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
            let listed = ranked.iter().find(|pair| (pair.first, pair.second) == (first, second));
            let direct = Some(corpus.evidence(first, second)).filter(|&evidence| evidence >= 25);
            prop_assert_eq!(listed.map(|pair| pair.evidence), direct);
            prop_assert!(corpus.shared(first, second).into_iter().all(|bytes| sources[first].get(bytes).is_some()));
        }
    }
}
