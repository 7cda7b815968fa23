use super::*;

/// One chord a second, two to a bar.
fn follower(chords: &[&[i32]], looping: bool) -> Follower {
    let step = |(chord, index): (&&[i32], u64)| Step {
        onset: Time::from_millis(1000 * index),
        bar: 1 + index / 2,
        keys: chord.iter().map(|&pitch| Pitch::clamped(pitch)).collect(),
        twins: chord
            .windows(2)
            .filter(|pair| pair[0] == pair[1])
            .map(|pair| Pitch::clamped(pair[0]))
            .collect(),
        company: PitchSet::default().with(Pitch::clamped(36)),
    };
    Follower::new(chords.iter().zip(0..).map(step).collect(), looping)
}

/// Plays pitches at times in milliseconds, and returns the verdicts in short.
fn play(follower: &mut Follower, presses: &[(i32, u64)]) -> String {
    let mut updates = Vec::new();
    for &(pitch, time) in presses {
        follower.press(Pitch::clamped(pitch), Time::from_millis(time), &mut updates);
    }
    follower.expire(Time::NEVER, &mut updates);
    let word = |update: &Update| match update {
        Update::Next(step) => format!(">{step}"),
        Update::Hit(pitch) | Update::Twin(pitch) => pitch.number().to_string(),
        Update::Wrong { pitch, .. } => format!("!{}", pitch.number()),
        other => panic!("unexpected {other:?}"),
    };
    updates.iter().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_chord_is_done_in_any_order_however_slowly() {
    let mut follower = follower(&[&[60, 64, 67], &[62]], false);
    assert_eq!(play(&mut follower, &[(67, 0), (60, 5000), (64, 9000)]), "67 60 64 >1");
}

#[test]
fn a_wrong_note_does_not_advance_and_is_counted_in_its_bar() {
    let mut follower = follower(&[&[60], &[62], &[64]], false);
    assert_eq!(
        play(&mut follower, &[(61, 0), (60, 500), (62, 900), (65, 1000), (66, 1500), (64, 2000)]),
        "!61 60 >1 62 >2 !65 !66 64"
    );
    let result = follower.result();
    assert_eq!((result.hits, result.wrong, result.laps, result.worst_bars), (3, 3, 1, vec![(2, 2), (1, 1)]));
}

#[test]
fn a_repeated_note_needs_a_new_strike() {
    let mut follower = follower(&[&[60], &[60], &[60]], false);
    assert_eq!(play(&mut follower, &[(60, 0), (60, 500)]), "60 >1 60 >2");
    assert!(!follower.is_finished());
}

#[test]
fn a_slightly_early_note_counts_and_a_much_too_early_one_does_not() {
    let chords: &[&[i32]] = &[&[72], &[48, 74], &[76]];
    assert_eq!(play(&mut follower(chords, false), &[(48, 0), (72, 120), (74, 400)]), "72 >1 48 74 >2");
    assert_eq!(play(&mut follower(chords, false), &[(48, 0), (72, 500), (74, 900)]), "!48 72 >1 74");
}

#[test]
fn striking_a_chord_again_or_adding_the_other_hand_is_no_mistake() {
    let mut follower = follower(&[&[60, 64], &[65]], false);
    assert_eq!(play(&mut follower, &[(60, 0), (63, 0), (36, 10), (60, 900), (64, 900)]), "60 !63 64 >1");
}

#[test]
fn a_doubled_note_takes_one_strike_or_two() {
    let chords: &[&[i32]] = &[&[60, 60], &[60], &[62]];
    assert_eq!(play(&mut follower(chords, false), &[(60, 0), (60, 0), (60, 500)]), "60 >1 60 60 >2");
    assert_eq!(play(&mut follower(chords, false), &[(60, 0), (60, 500)]), "60 >1 60 >2");
}

#[test]
fn a_loop_goes_round() {
    let mut follower = follower(&[&[60], &[62]], true);
    assert_eq!(play(&mut follower, &[(60, 0), (62, 500), (60, 950), (62, 1500)]), "60 >1 62 >0 60 >1 62 >0");
    assert_eq!(follower.result().laps, 2);
}

#[test]
fn jumps_go_by_bars_and_stop_at_the_ends() {
    let mut follower = follower(&[&[60], &[62], &[64], &[65], &[67]], false);
    let commands = [
        Command::Back,
        Command::Forward,
        Command::Forward,
        Command::Forward,
        Command::Back,
        Command::Restart,
    ];
    let places = commands.map(|command| {
        follower.jump(command, &mut Vec::new());
        follower.at()
    });
    assert_eq!(places, [0, 2, 4, 4, 2, 0]);
}
