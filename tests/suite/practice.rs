use serde_json::Value;

use crate::support::{Desk, assert_has, shown, tune};

fn desk() -> Desk {
    Desk::new().with("my piece.mid", tune(&[72, 74, 76, 77, 79]))
}

fn asked(events: &[Value]) -> Vec<Value> {
    events.iter().filter_map(|event| event["notes"].as_array()).flatten().cloned().collect()
}

#[test]
fn it_shows_each_finger_first_and_waits_at_a_wrong_note() {
    let desk = desk().with("played.mid", tune(&[72, 74, 76, 77, 78, 79]));
    let command = "practice 'my piece.mid' --hand-size small --replay played.mid --speed 0";
    let events = desk.objects(command);
    assert_eq!(shown(&events, &["type"]), "next hit next hit next hit next hit next wrong hit summary");
    assert_eq!(shown(&asked(&events), &["pitch", "finger"]), "72:1 74:2 76:3 77:4 79:5");
    assert_eq!(shown(&events[11..], &["hits", "wrong", "finished"]), "5:1:true");
    let again = "whichfinger practice 'my piece.mid' --hand-size small --bars 2-2 --loop";
    assert_has(
        &desk.run(command).ok(),
        &["Bar 2.\nPlay G5, right hand, finger 5.\nWrong: F#5. Waiting for G5.", "1 in bar 2", again],
    );
    assert_has(
        &desk.run(&format!("{command} --format csv")).ok(),
        &["type,n,time,", "\nnext,5,2.0,2,", "\nwrong,,,,,78,F#5,"],
    );
}

#[test]
fn every_sample_played_as_written_has_no_wrong_note() {
    let desk = Desk::new();
    for sample in desk.run("samples").ok().lines().filter_map(|line| line.split(' ').next()) {
        for options in ["", "--hand right", "--model two-finger", "--melody --range C4,C5"]
            .into_iter()
            .filter(|options| !options.contains("melody") || sample.contains("ode"))
        {
            let summary = desk.summary(&format!("practice {sample} --replay {sample} --speed 0 {options}"));
            assert_eq!(shown(&[summary], &["wrong", "finished"]), "0:true", "{sample} {options}");
        }
    }
}

#[test]
fn a_passage_for_one_hand_has_the_fingers_of_the_whole_piece() {
    let desk = Desk::new().with("played.mid", tune(&[60, 59, 60, 59, 60]));
    let whole = desk.rows("analyze sample:minuet-in-g --model pianist --bars 3-4");
    let left: Vec<_> = whole.into_iter().filter(|row| row["hand"] == "L").collect();
    let events = desk
        .objects("practice sample:minuet-in-g --hand left --bars 3-4 --loop --replay played.mid --speed 0");
    assert_eq!(asked(&events), [&left[..], &left, &left].concat());
    assert_eq!(shown(&events[events.len() - 1..], &["hits", "laps"]), "5:2");
}

#[test]
fn notes_outside_the_range_are_reported_and_not_waited_for() {
    let desk = desk().with("played.mid", tune(&[74, 76, 77]));
    let command = "practice 'my piece.mid' --replay played.mid --speed 0";
    assert_has(
        &desk.run(&format!("{command} --range D5,F5")).says(0, &["2 notes outside --range", "C5, G5"]).out,
        &["Finished: 3 hits, 0 wrong"],
    );
    assert_eq!(desk.summary(command)["finished"], false);
    desk.run(&format!("{command} --hand left")).says(1, &["no note to practise"]);
}
