//! Standard input and output for the runtime. tokio's own wake a thread for each read and write, which takes longer
//! than a small call does. So pipes and sockets, which is what clients give, are polled instead.

use tokio::io::{AsyncRead, AsyncWrite};

type Streams = (Box<dyn AsyncRead + Send + Unpin>, Box<dyn AsyncWrite + Send + Unpin>);

/// Runs `serve` on the two streams.
pub async fn with<T>(serve: impl AsyncFnOnce(Streams) -> T) -> T {
    #[cfg(unix)]
    if let Some((streams, _blocking_again)) = polled::open() {
        return serve(streams).await;
    }
    serve((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout()))).await
}

#[cfg(unix)]
mod polled {
    use std::io::{stdin, stdout};
    use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

    use rustix::fs::{FileType, fstat};
    use rustix::io::ioctl_fionbio;
    use tokio::net::unix::pipe::{Receiver, Sender};

    /// The streams don't block while this lives. A shell may give them to another program afterwards.
    pub struct NonBlocking(());

    pub fn open() -> Option<(super::Streams, NonBlocking)> {
        let input = Receiver::from_owned_fd_unchecked(pollable(stdin().as_fd())?).ok()?;
        let output = Sender::from_owned_fd_unchecked(pollable(stdout().as_fd())?).ok()?;
        let mode = NonBlocking(());
        ioctl_fionbio(stdin(), true).and_then(|()| ioctl_fionbio(stdout(), true)).ok()?;
        Some(((Box::new(input), Box::new(output)), mode))
    }

    fn pollable(stream: BorrowedFd) -> Option<OwnedFd> {
        let kind = FileType::from_raw_mode(fstat(stream).ok()?.st_mode);
        matches!(kind, FileType::Fifo | FileType::Socket).then(|| stream.try_clone_to_owned().ok())?
    }

    impl Drop for NonBlocking {
        fn drop(&mut self) {
            let _ = (ioctl_fionbio(stdin(), false), ioctl_fionbio(stdout(), false));
        }
    }
}
