//! A child process whose pipes are polled, so that no other thread stands between it and its user.

use std::{
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    os::{fd::AsFd, unix::process::CommandExt},
    process::{Child, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::ioctl_fionbio,
    process::{Pid, Signal, kill_process_group},
};

/// A child in a process group of its own, all of which is killed on drop.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    /// Leads the group, and kills it when its input closes. That covers our being killed, when no
    /// destructor runs. `None` on a system without a shell.
    guard: Option<Child>,
    input: PipeWriter,
    output: PipeReader,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let ((child_input, input), (output, child_output)) = (io::pipe()?, io::pipe()?);
        ioctl_fionbio(&input, true)?;
        let guard = Command::new("/bin/sh")
            .args(["-c", "read -r line; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        let group = guard.as_ref().map_or(0, |guard| guard.id().cast_signed());
        match command.stdin(child_input).stdout(child_output).process_group(group).spawn() {
            Ok(child) => Ok(Self { child, guard, input, output }),
            Err(error) => {
                // Waiting closes the guard's input, which ends it.
                let _ = guard.map(|mut guard| guard.wait());
                Err(error)
            }
        }
    }

    /// Writes all of `bytes`, or fails with [`ErrorKind::TimedOut`].
    pub fn write(&mut self, mut bytes: &[u8], patience: Duration) -> io::Result<()> {
        let start = Instant::now();
        while !bytes.is_empty() {
            match self.input.write(bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    wait(&self.input, PollFlags::OUT, patience.saturating_sub(start.elapsed()))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Appends some output to `buffer`, or fails with [`ErrorKind::TimedOut`].
    pub fn read(&mut self, buffer: &mut Vec<u8>, patience: Duration) -> io::Result<()> {
        wait(&self.output, PollFlags::IN, patience)?;
        let mut chunk = [0; 8192];
        match self.output.read(&mut chunk)? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            length => buffer.extend_from_slice(&chunk[..length]),
        }
        Ok(())
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }
}

fn wait(pipe: &impl AsFd, event: PollFlags, patience: Duration) -> io::Result<()> {
    let start = Instant::now();
    loop {
        let left = Timespec::try_from(patience.saturating_sub(start.elapsed())).ok();
        match poll(&mut [PollFd::new(pipe, event)], left.as_ref()) {
            Ok(0) => return Err(ErrorKind::TimedOut.into()),
            Ok(_) => return Ok(()),
            Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let leader = Pid::from_child(self.guard.as_ref().unwrap_or(&self.child));
        let _ = kill_process_group(leader, Signal::KILL);
        // The child may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = self.guard.as_mut().map(Child::wait);
    }
}
