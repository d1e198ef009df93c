//! The report of similar programs.

use crate::insight::{ALWAYS_TRUE, send};
use crate::support::{Class, Site, texts};

const ORIGINAL: &str = "def stoneGame(piles):
    gap = piles[:]
    for width in range(1, len(piles)):
        for i in range(len(piles) - width):
            gap[i] = max(piles[i] - gap[i + 1], piles[i + width] - gap[i])
    return gap[0] < 0
";
const DISGUISED: &str = "# <b>my own work</b>
def stoneGame( row ):
  best=row[ : ]

  for k in range(1,len(row)):  # longer and longer
    for at in range(len(row)-k):
      best[at]=max(
        row[at]-best[at+1],
        row[at+k]-best[at],
      )
  return best[0]<0
";

#[test]
fn a_disguised_copy_is_listed_and_shown_side_by_side_to_the_staff_alone() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let path = format!("/assignments/{}/similarity", class.assign(&[("points.stone-game.code", "10")]));
    let learners = [1, 2, 3, 4].map(|i| class.learner(&site, &format!("learner-{i}")));
    for (learner, source) in learners.iter().zip([ALWAYS_TRUE, ORIGINAL, ALWAYS_TRUE, DISGUISED]) {
        send(learner, "python", source);
    }
    // A later program that does not compile hides nothing.
    send(&learners[3], "python", "(");
    let assistant = site.learner("assistant-1");
    class.add_staff("assistant-1", "assistant");

    let list = assistant.get(&path).expect(200);
    assert_eq!(texts(&list, ".pairs a"), ["learner-2 and learner-4"]);
    let address = list.first(".pairs a").attr("href").unwrap().to_owned();
    let pair = assistant.get(&address).expect(200);
    assert_eq!(pair.text_of("#evidence"), list.text_of(".pairs td:last-child"));
    let marked = texts(&pair, "pre mark");
    assert!(marked[0].ends_with("return gap[0] < 0") && marked[1].ends_with("return best[0]<0"), "{marked:?}");
    assert!(texts(&pair, "pre")[1].starts_with("# <b>my own work</b>"));

    learners[1].get(&address).expect(403);
    site.instructor("instructor-2").get(&address).expect(404);
}
