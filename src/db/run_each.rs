/// Runs checked statements that all take the same arguments.
macro_rules! run_each {
    ($tx:ident, $arguments:tt, $($sql:literal,)+) => { $(run_each!(@one $tx, $sql, $arguments);)+ };
    (@one $tx:ident, $sql:literal, ($($argument:expr),+)) => {
        sqlx::query!($sql, $($argument),+).execute(&mut **$tx).await?
    };
}

pub(crate) use run_each;
