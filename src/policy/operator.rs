//! Permits for commands that are run on the machine itself. Whoever can run them holds the data folder already.

use super::permit::Permit;

pub fn permit<A>(action: A) -> Permit<A> {
    Permit::grant(action)
}
