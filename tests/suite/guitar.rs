use crate::support::{Desk, assert_has, midi, quarters, shown, track, tune};

#[test]
fn first_chords_are_the_usual_ones() {
    let usual = [
        ("C", "[null,3,2,0,1,0]:[null,3,2,0,1,0]"),
        ("C E G", "[null,3,2,0,1,0]:[null,3,2,0,1,0]"),
        ("A minor", "[null,0,2,2,1,0]:[null,0,2,3,1,0]"),
        ("F", "[1,3,3,2,1,1]:[1,3,4,2,1,1]"),
        ("C4 E4 G4", "[null,3,2,0,1,0]:[null,3,2,0,1,0]"),
        ("G5", "[3,5,5,null,null,null]:[1,3,4,null,null,null]"),
        ("D --capo 2", "[null,3,2,0,1,0]:[null,3,2,0,1,0]"),
        ("C --tuning ukulele", "[0,0,0,3]:[0,0,0,3]"),
        ("Dsus4 --tuning dadgad", "[0,0,0,0,0,0]:[0,0,0,0,0,0]"),
    ];
    for (chord, expected) in usual {
        assert_eq!(
            shown(&Desk::new().objects(&format!("chord {chord}"))[..1], &["frets", "fingers"]),
            expected,
            "{chord}"
        );
    }
}

#[test]
fn every_voicing_sounds_its_chord_within_reach() {
    let chords: [(&str, &[u64], u64); 4] = [
        ("Am7", &[9, 0, 4, 7], 9),
        ("D/F#", &[2, 6, 9], 6),
        ("Ebdim7", &[3, 6, 9, 0], 3),
        ("C/Bb", &[0, 4, 7, 10], 10),
    ];
    for (name, classes, bass) in chords {
        let voicings = Desk::new().objects(&format!("chord {name} --count 12"));
        for (place, voicing) in voicings.iter().enumerate() {
            let frets: Vec<_> = (0..6).map(|string| voicing["frets"][string].as_u64()).collect();
            let pitches: Vec<_> = frets
                .iter()
                .zip([40, 45, 50, 55, 59, 64])
                .filter_map(|(fret, open)| Some(open + (*fret)?))
                .collect();
            assert!(pitches.iter().all(|pitch| classes.contains(&(pitch % 12))), "{voicing}");
            assert!(
                pitches.iter().min().unwrap() % 12 == bass || (place > 0 && !name.contains('/')),
                "{voicing}"
            );
            let pressed = || frets.iter().flatten().filter(|&&fret| fret > 0);
            assert!(pressed().max().unwrap_or(&0) - pressed().min().unwrap_or(&0) <= 3, "{voicing}");
        }
    }
}

#[test]
fn a_diagram_shows_the_barre_and_a_bad_name_gets_a_suggestion() {
    assert_has(
        &Desk::new().run("chord Bm --count 1").ok(),
        &["x\n╒══╤", "│  1━━━━━━━━━━━1", "x  2  4  4  3  2"],
    );
    Desk::new().run("chord Asuss4").says(1, &["did you mean `Asus4`"]);
    Desk::new().run("chord C D E F G --tuning bass").says(1, &["no voicing"]);
}

#[test]
fn notes_with_no_place_are_flagged_and_a_tuning_is_suggested() {
    let cluster: Vec<_> =
        [40, 45, 50, 55, 57, 59, 64].iter().map(|&pitch| track(&[&quarters(1, &[pitch])])).collect();
    let desk = Desk::new().with("low.mid", tune(&[38, 40])).with("full.mid", midi(&cluster));
    assert_eq!(
        shown(&desk.rows("analyze low.mid --model guitar"), &["string", "fret", "flag"]),
        "null:null:out-of-range 6:0:null"
    );
    assert_has(
        &desk.run("analyze low.mid --model guitar").ok(),
        &["! bar 1: D2 out-of-range", "--tuning drop-d"],
    );
    assert_eq!(
        shown(&desk.rows("analyze low.mid --model guitar --tuning drop-d"), &["string", "fret"]),
        "6:0 6:2"
    );
    let rows = desk.rows("analyze full.mid --model guitar");
    assert_eq!((rows.len(), rows.iter().filter(|row| row["flag"] == "no-string").count()), (7, 1));
}

#[test]
fn open_position_keeps_a_simple_tune_on_the_first_frets() {
    let rows = Desk::new().rows("analyze sample:twinkle-twinkle --model guitar --open-position --bars 1-2");
    assert_eq!(shown(&rows[..3], &["string", "fret", "finger"]), "2:1:1 2:1:1 1:3:3");
}

#[test]
fn tablature_has_every_note_and_fits_the_line() {
    let table = Desk::new().run("analyze sample:greensleeves --model guitar").ok();
    let strings = table.lines().filter_map(|line| Some(line.split_once(" |")?.1));
    assert_eq!(strings.flat_map(|line| line.split(['-', '|'])).filter(|fret| !fret.is_empty()).count(), 38);
    assert!(table.lines().all(|line| line.len() <= 80));
}
