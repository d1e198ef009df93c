pub struct Policy;
impl Policy { pub fn new(_: crate::db::Db, _: crate::catalog::Catalog, _: u32) -> Self { Self } }
