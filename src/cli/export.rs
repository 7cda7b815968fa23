use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::advised::Advised;
use super::options::{PlanArgs, Planner};
use super::{files, wrong_call};
use crate::input::score::ScoreText;
use crate::input::{Source, SourceKind};
use crate::output::atomic;
use crate::output::export::{html, midi, musicxml, pig, synthesia};

/// New marks can move the fingers between them, and so call for more. Real scores settle in a round or two.
const MOST_SPARSE_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// A MIDI file with a track for each hand (.mid)
    Midi,
    /// Finger hints for a MIDI file (.synthesia)
    Synthesia,
    /// Your own score, with fingering marks (.musicxml, .xml, .mxl)
    Musicxml,
    /// The text that fingering research uses (.txt, .pig)
    Pig,
    /// One page that shows and plays the piece (.html)
    Html,
}

/// Save the advice as sheet music, a page, split MIDI, or for another program
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whichfinger export sample:minuet-in-g -o minuet.html
  whichfinger export score.mxl -o fingered.mxl --sparse
  whichfinger export score.musicxml -o fingered.musicxml --keep fingers.csv
  whichfinger export song.mid --to midi -o two-hands.mid")]
pub(super) struct Args {
    /// The piece: a MIDI file, a MusicXML score, or sample:NAME
    file: PathBuf,
    /// What to write [default: what the extension of --output says]
    #[arg(long, ignore_case = true, value_name = "FORMAT")]
    to: Option<Target>,
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// MusicXML: mark only starts, crossings and shifts, as an editor would
    #[arg(long)]
    sparse: bool,
    #[command(flatten)]
    plan: PlanArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let (target, planner, path) = (self.target()?, self.plan.piano_planner("export")?, &self.file);
        files::check_distinct(&self.output, self.plan.keep.iter().chain([path]))?;
        let source = files::open(path)?;
        check_route(path, source.kind, target)?;
        let advised = planner.advise(path, source.read_own_instrument(&planner.selection))?;
        advised.print_warnings(path);
        let bytes =
            self.render(target, &source, &planner, advised).map_err(|error| files::about(path, error))?;
        if self.output == Path::new("-") {
            return Ok(io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())?);
        }
        atomic::write(&self.output, &bytes).map_err(|error| files::unwritable(&self.output, &error))
    }

    fn target(&self) -> Result<Target> {
        let target = match (self.to, files::extension(&self.output).as_str()) {
            (Some(target), _) => target,
            (_, "mid" | "midi") => Target::Midi,
            (_, "synthesia") => Target::Synthesia,
            (_, "musicxml" | "xml" | "mxl") => Target::Musicxml,
            (_, "txt" | "pig") => Target::Pig,
            (_, "html" | "htm") => Target::Html,
            _ => {
                return wrong_call(format!(
                    "the name {} doesn't say what to write; add --to midi, synthesia, musicxml, pig or html",
                    self.output.display()
                ));
            }
        };
        if self.sparse && target != Target::Musicxml {
            wrong_call("--sparse applies only to --to musicxml")
        } else {
            Ok(target)
        }
    }

    fn render(
        &self,
        target: Target,
        source: &Source,
        planner: &Planner,
        advised: Advised,
    ) -> Result<Vec<u8>> {
        let Advised { piece, plan, .. } = &advised;
        let title = piece
            .title
            .clone()
            .unwrap_or_else(|| self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        Ok(match target {
            Target::Midi if source.kind == SourceKind::Midi => midi::from_midi(&source.bytes, piece, plan)?,
            Target::Midi => midi::from_score(&source.read_all()?.piece, piece, plan)?,
            Target::Synthesia => synthesia::metadata(&source.bytes, &title, piece, plan)?.into_bytes(),
            Target::Pig => pig::text(piece, plan).into_bytes(),
            Target::Html => html::page(&title, piece, plan).into_bytes(),
            Target::Musicxml if files::extension(&self.output) == "mxl" => {
                musicxml::zipped(&self.annotate(source, planner, advised)?, source)?
            }
            Target::Musicxml => self.annotate(source, planner, advised)?.to_bytes(),
        })
    }

    /// Goes on until annotating again would change nothing.
    fn annotate(&self, source: &Source, planner: &Planner, advised: Advised) -> Result<ScoreText> {
        let mut score =
            musicxml::annotate(&ScoreText::of(source)?, &advised.piece, &advised.plan, self.sparse)?;
        for _ in 0..if self.sparse { MOST_SPARSE_ROUNDS } else { 0 } {
            let again =
                planner.advise(&self.file, Source::new(score.to_bytes())?.read(&planner.selection))?;
            let next = musicxml::annotate(&score, &again.piece, &again.plan, true)?;
            if next.text == score.text {
                break;
            }
            score = next;
        }
        Ok(score)
    }
}

fn check_route(path: &Path, kind: SourceKind, target: Target) -> Result<()> {
    let route = match (kind == SourceKind::Midi, target) {
        (true, Target::Musicxml) => {
            "a MIDI file has no notation to put fingers on. First split it with `--to midi -o split.mid`, then \
             import that into a notation program such as MuseScore and save it as MusicXML, then export that \
             score with `--to musicxml`"
        }
        (false, Target::Synthesia) => {
            "Synthesia's hints belong to a MIDI file. First make one with `--to midi -o song.mid`, then export \
             that with `--to synthesia`"
        }
        _ => return Ok(()),
    };
    Err(files::about(path, route))
}
