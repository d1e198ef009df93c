use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::course::{Counting, grade};

fn at(instant: &str) -> Time {
    Time(instant.parse().unwrap())
}

fn just_after(instant: Time) -> Time {
    instant.plus(SignedDuration::from_millis(1))
}

fn due(due_at: Time) -> Schedule {
    Schedule {
        opens_at: at("2027-01-01T00:00Z"),
        due_at,
        closes_at: at("2028-01-01T00:00Z"),
        window_minutes: None,
        started_at: None,
        extended: false,
    }
}

#[test]
fn a_late_day_is_23_hours_in_spring_and_25_in_autumn() {
    let zone = TimeZone::get("Europe/Berlin").unwrap();
    for (due_at, day_end) in
        [("2027-03-27T23:59+01:00", "2027-03-28T23:59+02:00"), ("2027-10-30T23:59+02:00", "2027-10-31T23:59+01:00")]
    {
        let due_at = at(due_at);
        let day_end = at(day_end);
        let received = [due_at, just_after(due_at), day_end, just_after(day_end)];
        assert_eq!(received.map(|instant| due(due_at).days_late(instant, &zone)), [0, 1, 1, 2]);
    }
}

#[test]
fn a_window_runs_from_its_start_and_never_past_the_cut_off() {
    let timed = Schedule { window_minutes: Some(90), ..due(at("2027-06-01T00:00Z")) };
    assert_eq!(timed.phase(at("2026-12-31T23:59Z")), Phase::Upcoming);
    assert_eq!(timed.phase(timed.opens_at), Phase::Unstarted);
    let started = Schedule { started_at: Some(at("2027-02-01T10:00Z")), ..timed };
    let end = at("2027-02-01T11:30Z");
    assert_eq!([end, just_after(end)].map(|now| started.phase(now)), [Phase::Open, Phase::TimeUp]);
    let started_last_minute = Schedule { started_at: Some(at("2027-12-31T23:59Z")), ..timed };
    assert_eq!(started_last_minute.ends_at(), timed.closes_at);
    assert_eq!(started_last_minute.phase(just_after(timed.closes_at)), Phase::Closed);
}

fn day(number: i64) -> Time {
    Time::from(number * 86_400_000)
}

fn more_time() -> impl Strategy<Value = MoreTime> {
    let time = || prop::option::of((1..20_i64).prop_map(day));
    (time(), time(), 0..60_u32).prop_map(|(due_at, closes_at, extra_minutes)| MoreTime {
        due_at,
        closes_at,
        extra_minutes,
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn days_late_agree_with_turning_the_calendar_a_page_at_a_time(
        zone in prop::sample::select(&["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "UTC"][..]),
        due_half_hours in 0..17_520_i64,
        days in 0..250_i64,
        quarter_hours in -5..=5_i64,
    ) {
        let zone = TimeZone::get(zone).unwrap();
        let due_at = at("2027-01-01T00:00Z").plus(SignedDuration::from_mins(30 * due_half_hours));
        let received_at = due_at.plus(SignedDuration::from_mins(days * 24 * 60 + 15 * quarter_hours));
        let mut clock = zone.to_datetime(due_at.0);
        let mut day_end = due_at.0;
        let mut pages = 0;
        while day_end < received_at.0 {
            clock = clock.tomorrow().unwrap();
            day_end = zone.to_timestamp(clock).unwrap();
            pages += 1;
        }
        prop_assert_eq!(due(due_at).days_late(received_at, &zone), pages);
    }

    #[test]
    fn an_extension_never_takes_time_away_and_reaches_no_one_else(own in more_time(), shared in more_time()) {
        let mut assignment = grade::tests::assignment(&[], 0, Counting::Best, None);
        assignment.terms = Terms { due_at: day(5), closes_at: day(10), window_minutes: Some(30), ..assignment.terms };
        let schedules = Schedules {
            for_learner: [((1, 7), own)].into(),
            for_section: [(1, [("B".to_owned(), shared)].into())].into(),
            ..Schedules::default()
        };
        let [neither, by_name, by_section, both] =
            [(8, "A"), (7, "A"), (8, "B"), (7, "B")].map(|(user, section)| schedules.of(&assignment, user, section));
        prop_assert_eq!(neither, Schedules::default().of(&assignment, 8, "A"));
        prop_assert_eq!(by_name.due_at, own.due_at.unwrap_or(day(5)).max(day(5)));
        for (less, more) in [(neither, by_name), (neither, by_section), (by_name, both), (by_section, both)] {
            prop_assert!(less.due_at <= more.due_at && less.closes_at <= more.closes_at);
            prop_assert!(less.window_minutes <= more.window_minutes && more.due_at <= more.closes_at);
        }
    }
}
