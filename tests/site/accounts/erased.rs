//! An erased user does not live on in the copies that the server has made by itself.

use std::fs;

use super::released::released_site;
use super::user_path;
use crate::support::Site;

/// What each is for, without its time.
fn copies(site: &Site) -> Vec<String> {
    let names = fs::read_dir(site.data_dir().join("backups")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.to_str().unwrap().split("-2").next().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn erasing_deletes_the_servers_own_copies_that_hold_the_user_and_no_others() {
    let mut site = released_site();
    site.add_user("after-the-upgrade", "learner");
    let by_hand = site.data_dir().join("backups/by-hand.zip");
    site.command(&["backup", by_hand.to_str().unwrap()]).success();
    site.command(&["restore", by_hand.to_str().unwrap(), "--force"]).success();
    site.add_user("after-the-restore", "learner");
    fs::write(site.data_dir().join("backups/unfinished-backup-cut"), "after-the-restore").unwrap();
    site.restart();

    let admin = site.sign_in("demo-admin");
    for (name, left) in [
        ("after-the-restore", &["before-restore", "before-upgrade", "by-hand.zip"][..]),
        ("after-the-upgrade", &["before-upgrade", "by-hand.zip"]),
        ("learner-01", &["by-hand.zip"]),
    ] {
        let page = format!("{}/erase", user_path(&admin, name));
        assert!(admin.get(&page).text_of("#backups").contains("before-upgrade-"));
        assert_eq!(admin.post(&page, &[("name", name)]).follow().text_of(".notice"), "The user is erased.");
        assert_eq!(copies(&site), left, "{name}");
    }
}
