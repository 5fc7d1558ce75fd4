//! Taking the networks out of an installed Stockfish.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, Write},
    path::{self, Path},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use kibitzer_nnue::Loader;

use super::{Error, Folder, Name, folder::in_file};

/// Stockfish 16.1 to 18 write two networks. The others pass over the second name.
const COMMANDS: &str = "export_net first.nnue second.nnue\nquit\n";

impl Folder {
    /// Runs a program's UCI command `export_net` and stores what it writes. Returns the names, the
    /// largest network's first. A bare name is looked for in `PATH`, and the program is ended once
    /// `timeout` has passed.
    ///
    /// # Errors
    ///
    /// If the program cannot be run, does not end in time, or writes no sound network.
    pub fn import(&self, program: impl AsRef<Path>, timeout: Duration) -> Result<Vec<Name>, Error> {
        let scratch = tempfile::tempdir().map_err(in_file(&std::env::temp_dir()))?;
        export(program.as_ref(), scratch.path(), timeout).map_err(Error::Program)?;
        let mut exported = Vec::new();
        for entry in fs::read_dir(&scratch).map_err(in_file(scratch.path()))? {
            let path = entry.map_err(in_file(scratch.path()))?.path();
            if path.extension().is_some_and(|it| it == "nnue") {
                let file = File::open(&path).map_err(in_file(&path))?;
                let (_, id) = Loader::new().from_reader_with_id(file).map_err(Error::BadExport)?;
                exported.push((id, path));
            }
        }
        if exported.is_empty() {
            return Err(Error::NothingExported);
        }
        exported.sort_by_key(|(id, _)| Reverse(id.size()));
        let store = |(id, path): &(_, path::PathBuf)| {
            let name = Name::from(*id);
            self.store(&name, File::open(path).map_err(in_file(path))?).map(|_| name)
        };
        exported.iter().map(store).collect()
    }
}

/// The program runs in `folder`, as Stockfish takes no path with a space in it.
fn export(program: &Path, folder: &Path, timeout: Duration) -> io::Result<()> {
    let is_bare = program.components().count() == 1;
    let mut command = Command::new(if is_bare { program.into() } else { path::absolute(program)? });
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let (mut child, start) = (command.spawn()?, Instant::now());
    // A program that has already ended is judged by what it wrote.
    let _ = child.stdin.take().expect("it is piped").write_all(COMMANDS.as_bytes());
    while child.try_wait()?.is_none() {
        if start.elapsed() > timeout {
            child.kill().and_then(|()| child.wait())?;
            let problem = format!("it did not end within {} s", timeout.as_secs_f64());
            return Err(io::Error::new(io::ErrorKind::TimedOut, problem));
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
