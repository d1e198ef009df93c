//! Judging on other machines, through NATS.
//!
//! SQLite keeps the jobs, their order and their leases. The server gives each job that it has claimed a new id, and
//! puts that in a JetStream work queue. A worker takes it from there, and asks the server for the rest. The id lives
//! only in the server's memory and ends with its first result, so whatever NATS loses is offered again, and whatever
//! it repeats is turned down.

mod client;
mod connect;
mod coordinator;
mod protocol;
mod scheduler;
pub mod worker;

pub use connect::Credentials;
pub use coordinator::Coordinator;
