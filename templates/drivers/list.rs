
type List = Option<Box<super::ListNode>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListNode {
    pub val: i32,
    pub next: Option<Box<Self>>,
}

impl ListNode {
    pub fn new(val: i32) -> Self {
        Self { val, next: None }
    }
}

impl Input<'_> {
    fn list(&mut self) -> List {
        self.array(Self::value).into_iter().rfold(None, |next, val| Some(Box::new(super::ListNode { val, next })))
    }
}

impl Show for List {
    fn show(&self, token: fn(String) -> String) -> String {
        let nodes = std::iter::successors(self.as_ref(), |node| node.next.as_ref());
        nodes.map(|node| node.val).collect::<Vec<_>>().show(token)
    }
}
