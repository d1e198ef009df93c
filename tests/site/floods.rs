//! What one user or address holds shuts nobody else out, on a server with little memory.

mod connections;
mod lists;
mod passwords;
mod stored;

use std::thread;

/// Runs `work` for each number below `count`, all at once.
fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || work(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
