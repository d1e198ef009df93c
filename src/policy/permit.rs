//! Proof that the policy has allowed an action, and readings that only the policy can open.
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

/// What a feature has read, before the policy has taken out what its reader may not see.
pub struct Unredacted<T>(T);

impl<T> Unredacted<T> {
    pub fn new(whole: T) -> Self {
        Self(whole)
    }

    pub(super) fn open(self) -> T {
        self.0
    }
}

/// Lets an action that holds a lesser action's permit serve wherever that permit does.
macro_rules! includes {
    ($($action:ident.$field:tt => $lesser:ty),+) => {$(
        impl std::ops::Deref for $action {
            type Target = Permit<$lesser>;

            fn deref(&self) -> &Self::Target {
                &self.$field
            }
        }
    )+};
}
pub(crate) use includes;
