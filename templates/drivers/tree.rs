
use std::cell::RefCell;
use std::rc::Rc;

type Tree = Option<Rc<RefCell<super::TreeNode>>>;

#[derive(Debug, PartialEq, Eq)]
pub struct TreeNode {
    pub val: i32,
    pub left: Option<Rc<RefCell<Self>>>,
    pub right: Option<Rc<RefCell<Self>>>,
}

impl TreeNode {
    pub fn new(val: i32) -> Self {
        Self { val, left: None, right: None }
    }
}

impl Input<'_> {
    fn tree(&mut self) -> Tree {
        let mut nodes = Vec::new();
        for place in 0..self.value::<usize>() {
            let Ok(val) = self.value::<String>().parse() else { continue };
            let node = Rc::new(RefCell::new(super::TreeNode { val, left: None, right: None }));
            nodes.push(node.clone());
            match place {
                0 => {}
                _ if place % 2 == 1 => nodes[(place - 1) / 2].borrow_mut().left = Some(node),
                _ => nodes[(place - 1) / 2].borrow_mut().right = Some(node),
            }
        }
        nodes.first().cloned()
    }
}

impl Show for Tree {
    fn show(&self, token: fn(String) -> String) -> String {
        let mut waiting = std::collections::VecDeque::from([self.clone()]);
        let mut seen = std::collections::HashSet::new();
        let mut values = Vec::new();
        let mut length = 0;
        while let Some(next) = waiting.pop_front() {
            let Some(node) = next else {
                values.push("null".to_owned());
                continue;
            };
            if !seen.insert(Rc::as_ptr(&node)) {
                return "cycle".to_owned();
            }
            let node = node.borrow();
            values.push(node.val.to_string());
            length = values.len();
            waiting.extend([node.left.clone(), node.right.clone()]);
        }
        values.truncate(length);
        values.show(token)
    }
}
