//! Following one call while it waits: the client is sent its progress, and can cancel it.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use stet_workspace::{Control, Progress};
use tokio::sync::watch;

use super::queue::Queue;

/// Clients start their timeout afresh at each notification.
const PERIOD: Duration = Duration::from_secs(1);

pub struct ProgressReporter {
    pub control: Control,
    latest: watch::Receiver<Option<Progress>>,
}

impl ProgressReporter {
    pub fn new(queue: &Queue, is_a_change: bool) -> Self {
        let ((sender, latest), queue) = (watch::channel(None), queue.clone());
        let control = Control::reporting(move |progress| {
            sender.send_replace(Some(progress));
            if is_a_change {
                queue.let_reads_pass(progress == Progress::WaitingForReview);
            }
        });
        Self { control, latest }
    }

    /// Runs `call` to its end even if it is cancelled, since only it knows whether its commit has begun.
    pub async fn follow<T>(&self, context: &RequestContext<RoleServer>, call: impl Future<Output = T>) -> T {
        tokio::pin!(call);
        let mut seconds = 0.0;
        loop {
            tokio::select! {
                biased;
                () = context.ct.cancelled() => {
                    self.control.cancel();
                    return call.await;
                }
                result = &mut call => return result,
                () = tokio::time::sleep(PERIOD) => seconds += PERIOD.as_secs_f64(),
            }
            if let Some(token) = context.meta.get_progress_token() {
                let mut progress = ProgressNotificationParam::new(token, seconds);
                progress.message = self.latest.borrow().and_then(Progress::message);
                // A client that has stopped reading must not hold the call up.
                let peer = context.peer.clone();
                tokio::spawn(async move { peer.notify_progress(progress).await });
            }
        }
    }
}
