//! A child process with a thread on each pipe, for systems where pipes cannot be polled.

use std::{
    io::{self, ErrorKind, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel},
    thread,
    time::Duration,
};

/// How many writes or reads may wait in each direction.
const QUEUE: usize = 1024;

/// A child that is killed on drop.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    input: SyncSender<Vec<u8>>,
    output: Receiver<Vec<u8>>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((input, to_write), (was_read, output)) = (sync_channel(QUEUE), sync_channel(QUEUE));
        let process = Self { child, input, output };
        let (mut stdin, mut stdout) = pipes.ok_or(ErrorKind::BrokenPipe)?;
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = stdout.read(&mut chunk)
                && was_read.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(process)
    }

    /// Queues `bytes`, or fails with [`ErrorKind::TimedOut`] if the child has long stopped reading.
    pub fn write(&mut self, bytes: &[u8], _patience: Duration) -> io::Result<()> {
        self.input.try_send(bytes.to_vec()).map_err(|error| match error {
            TrySendError::Full(_) => ErrorKind::TimedOut.into(),
            TrySendError::Disconnected(_) => ErrorKind::BrokenPipe.into(),
        })
    }

    /// Appends some output to `buffer`, or fails with [`ErrorKind::TimedOut`].
    pub fn read(&mut self, buffer: &mut Vec<u8>, patience: Duration) -> io::Result<()> {
        buffer.extend(self.output.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => ErrorKind::TimedOut,
            RecvTimeoutError::Disconnected => ErrorKind::UnexpectedEof,
        })?);
        Ok(())
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn times_out_echoes_and_sees_the_end() {
        let mut head = Command::new("head");
        head.args(["-n", "1"]);
        let mut process = Process::spawn(head).unwrap();
        let (mut buffer, long) = (Vec::new(), Duration::from_secs(60));
        let silence = process.read(&mut buffer, Duration::from_millis(1));
        assert_eq!(silence.unwrap_err().kind(), ErrorKind::TimedOut);
        assert_eq!(process.status(), None);
        process.write(b"uci\n", long).unwrap();
        process.read(&mut buffer, long).unwrap();
        assert_eq!(buffer, b"uci\n");
        assert_eq!(process.read(&mut buffer, long).unwrap_err().kind(), ErrorKind::UnexpectedEof);
    }
}
