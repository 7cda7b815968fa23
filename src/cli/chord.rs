use std::io::Write;

use anyhow::{Result, ensure};

use super::options::InstrumentArgs;
use super::terminal;
use crate::advisor::guitar::chords::{Chord, voicings};
use crate::music::PitchClass;
use crate::output::{Format, diagram};

/// Show the easiest ways to play a chord on a guitar or another fretted instrument
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whichfinger chord Am7
  whichfinger chord D/F# --capo 2
  whichfinger chord C E G --tuning ukulele
  whichfinger chord Am F C G7 --count 1")]
pub(super) struct Args {
    /// Chord names such as Am7 or D/F#. Several plain notes are one chord, with the first as its root
    #[arg(required = true, value_name = "NAME|NOTE")]
    names: Vec<String>,
    /// How many voicings to show
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    count: u8,
    /// How to print
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    instrument: InstrumentArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let guitar = self.instrument.guitar()?;
        let find = |(name, chord): (String, Chord)| {
            let found = voicings(&guitar, &chord, self.count.into());
            ensure!(
                !found.is_empty(),
                "`{name}` has no voicing that four fingers can play in {}; leave out a note, or try another --tuning",
                guitar.tuning()
            );
            Ok((name, chord, found))
        };
        let chords = self.chords()?.into_iter().map(find).collect::<Result<Vec<_>>>()?;
        let mut out = terminal::output(self.format);
        if self.format == Format::Csv {
            writeln!(out, "{}", diagram::CSV_HEADER)?;
        }
        for (name, chord, found) in &chords {
            match self.format {
                Format::Table => {
                    diagram::write_diagrams(name, chord, found, &guitar, terminal::width(), &mut out)?
                }
                Format::Csv => diagram::write_csv(name, found, &mut out)?,
                Format::Jsonl => diagram::write_json(name, found, &mut out)?,
            }
        }
        if self.format == Format::Table {
            writeln!(out, "{}", diagram::LEGEND)?;
        }
        Ok(out.flush()?)
    }

    fn chords(&self) -> Result<Vec<(String, Chord)>> {
        let joined = self.names.join(" ");
        let words = joined.split([' ', ',']).filter(|word| !word.is_empty());
        let notes = words.map(str::parse).collect::<Result<Vec<PitchClass>, _>>().unwrap_or_default();
        if notes.len() > 1 {
            return Ok(vec![(joined, Chord::of_notes(&notes))]);
        }
        let each = self
            .names
            .iter()
            .map(|name| name.parse().map(|chord| (name.clone(), chord)))
            .collect::<Result<Vec<_>, _>>();
        // "A minor" and "C maj7" are one chord each.
        Ok(each.or_else(|error| {
            joined.parse().map(|chord| vec![(joined.clone(), chord)]).map_err(|_: crate::OptionError| error)
        })?)
    }
}
