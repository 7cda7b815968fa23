use crate::support::{Desk, midi, quarters, shown, track, tune};

const ANALYZE: &str = "analyze tune.mid --model pianist";

fn desk() -> Desk {
    Desk::new().with("tune.mid", tune(&[60, 62, 64, 65, 67, 69, 71, 72]))
}

#[test]
fn our_own_csv_comes_back_unchanged() {
    let own = Desk::new().run("analyze sample:prelude-in-c --model pianist --format csv").ok();
    let again = Desk::new()
        .with("own.csv", &own)
        .run("analyze sample:prelude-in-c --model pianist --format csv --keep own.csv");
    assert_eq!((again.out, again.err), (own, String::new()));
}

#[test]
fn a_row_means_the_same_however_it_is_saved() {
    let utf16: Vec<u8> = "\u{FEFF}n\tfinger\r\n5\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sheets: [&[u8]; 9] = [
        b"n,finger\n5,1\n",
        b"\xEF\xBB\xBFMy fingers;;\r\n;;\r\n\r\nTime;Note;Hand;Finger\r\n2,00;g4;right;1,0\r\n;;;\r\n",
        b"sep=;\nBAR;BEAT;PITCH;FINGER\n2;1;67;1",
        b"\"n\",\"time\",\"note\",\"finger\"\r\"5\",\"2,0\",\" G4 \",\"1\"\r",
        b"bar,note,finger,remark\n2,G4,1,\"F\xFCr, later\"\n",
        b"n,time,note,finger\n99,2.01,G4,1\n",
        b"n,beat,bar,hand,finger\n5,01-Jan,2,,1\n6,,,,\n",
        &utf16,
        "n,finger\n５,１\n".as_bytes(),
    ];
    let expected = desk().with("k.csv", sheets[0]).rows(&format!("{ANALYZE} --keep k.csv"));
    assert_eq!(shown(&expected[..6], &["finger"]), "1 2 3 4 1 2");
    for sheet in sheets {
        let desk = desk().with("k.csv", sheet);
        assert_eq!(desk.rows(&format!("{ANALYZE} --keep k.csv")), expected, "{}", sheet.escape_ascii());
        assert_eq!(desk.run(&format!("{ANALYZE} --keep k.csv")).err, "");
    }
}

#[test]
fn a_hand_can_be_kept() {
    let rows = desk().with("k.csv", "n,hand\n1,L\n").rows(&format!("{ANALYZE} --keep k.csv"));
    assert_eq!(shown(&rows[..3], &["hand"]), "L R R");
}

#[test]
fn bad_rows_are_reported_by_line() {
    let sheet =
        "Title\n\nn,note,hand,finger\n1,D4,R,1\n\n\n40,,R,2\n2,D4,R,7\n3,E4,foot,1\n4,F4,R,4\n4,F4,R,3\n";
    let lines = [
        "line 4: it matches no note: note 1 is C4",
        "line 7: it matches no note",
        "line 8: `7`",
        "line 9: `foot`",
        "line 11: an earlier row",
    ];
    assert_eq!(
        desk()
            .with("k.csv", sheet)
            .run(&format!("{ANALYZE} --keep k.csv"))
            .says(0, &lines)
            .err
            .lines()
            .count(),
        5
    );
    desk().with("k.csv", "n,finger\n").run(&format!("{ANALYZE} --keep k.csv")).says(0, &["nothing is kept"]);
    desk()
        .with("k.csv", "measure,beat,note,finger\n2,1,G#4,1")
        .run(&format!("{ANALYZE} --keep k.csv"))
        .says(0, &["G4 on 1.00, A4 on 2.00"]);
    desk().with("k.csv", "a,b\n1,2\n").run(&format!("{ANALYZE} --keep k.csv")).says(1, &["k.csv", "header"]);
}

#[test]
fn fingers_that_cannot_be_played_are_reported_and_flagged() {
    let third = midi(&[track(&[&quarters(1, &[60])]), track(&[&quarters(1, &[64])])]);
    let desk = Desk::new().with("tune.mid", third).with("k.csv", "n,hand,finger\n1,R,4\n2,R,2\n");
    desk.run(&format!("{ANALYZE} --keep k.csv"))
        .says(0, &["k.csv, line 2: R4 on C4", "line 3", "can't be played"]);
    assert_eq!(shown(&desk.rows(&format!("{ANALYZE} --keep k.csv")), &["finger", "flag"]), "4:roll 2:roll");
}
