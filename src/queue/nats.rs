//! Judging on other machines, through NATS.
//!
//! SQLite keeps the jobs, their order and their leases. For each job that it has claimed, the server opens a *ticket*
//! and puts the ticket's id in a JetStream work queue. A worker takes it from there, and asks the server for the rest.
//! A ticket lives only in the server's memory and closes with its first result, so whatever NATS loses is offered
//! again, and whatever it repeats is turned down.

mod connect;
mod hub;
mod ledger;
mod link;
mod wire;
pub mod worker;

pub use connect::Credentials;
pub use hub::Hub;
