use super::Verdict;
use super::code::{Code, Judge, Settings};
use crate::db::FileStore;
use crate::language::{self, Language};
use crate::problem::builtin;

#[test]
fn a_language_with_no_driver_takes_whole_programs_and_says_so() {
    let languages = language::Settings { cache: None, compile_seconds: 60 };
    let judge = Judge::new(&Settings { sandbox: Default::default(), languages, repair_seconds: 0, hidden: Vec::new() })
        .unwrap();
    let spec = &builtin::find("stone-game").unwrap().spec;
    let folder = tempfile::tempdir().unwrap();
    let files = FileStore::new(folder.path().into());
    let language = Language::Driverless;
    let judged = |source: String| {
        let report = judge.judge(spec, &files, &Code { language, source }, &|_| ()).unwrap();
        (report.verdict, report.code.unwrap().compiler_output)
    };

    let rest = "for _ in range(int(line)):
  input()
  peaks = []
  for value in map(int, input().split()):
    while len(peaks) >= 2 and peaks[-1] >= max(peaks[-2], value): value += -peaks.pop() + peaks.pop()
    peaks.append(value)
  peaks.sort(reverse=True)
  print('true' if sum(peaks[::2]) > sum(peaks[1::2]) else 'false')";
    assert_eq!(judged(language.starter(spec.signature.as_ref()) + rest), (Verdict::Accepted, String::new()));
    let told = "Plain Python takes only whole programs: the judge does not call `stoneGame`.\n";
    assert_eq!(judged("def stone_game(row): return True".into()), (Verdict::WrongAnswer, told.into()));
}
