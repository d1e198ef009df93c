//! Proof that the policy has allowed an action.
//!
//! Features import this file although the rest of the policy is above them. It imports nothing, and it lives here
//! so that the compiler lets nobody else make a permit.

use std::ops::Deref;

/// `A` says who may do what, to which thing. It cannot be changed once it is allowed.
#[derive(Clone, Debug)]
pub struct Permit<A>(A);

impl<A> Permit<A> {
    pub(super) fn grant(action: A) -> Self {
        Self(action)
    }

    pub fn into_inner(self) -> A {
        self.0
    }
}

impl<A> Deref for Permit<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.0
    }
}
