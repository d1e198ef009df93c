//! A site with one user of each kind, which turns a table's row into a request.

use reqwest::Method;
use serde_json::{Map, Value};

use super::fixtures;
use super::table::{Actor, Row};
use crate::support::{Api, Class, Client, Reply, Site};

/// What a request offers besides the actor's cookies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proof {
    /// Their CSRF token for a form, or their bearer token for the API.
    Right,
    CookieOnly,
    ForeignCsrfToken,
}

/// A row's path, and the arguments that are left for the body.
type Filled = (String, Vec<(String, String)>);

pub struct World {
    pub site: Site,
    /// Holds both learners, the instructor and the assistant.
    pub class: Class,
    browsers: [Client; 7],
    apis: [Api; 7],
    foreign_token: String,
}

impl World {
    pub fn new() -> Self {
        let site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
        for (name, role) in Actor::ALL.into_iter().filter_map(account) {
            site.add_user(name, role);
        }
        let apis =
            Actor::ALL.map(|actor| account(actor).map_or_else(|| site.anonymous_api(), |(name, _)| site.api(name)));
        let browsers = Actor::ALL.map(|actor| new_browser(&site, actor));
        let class = Class::new(new_browser(&site, Actor::Instructor), "Europe/Berlin");
        class.admit(&browsers[Actor::Owner as usize]);
        class.admit(&browsers[Actor::OtherLearner as usize]);
        class.add_staff("assistant-1", "assistant");
        Class::new(new_browser(&site, Actor::Stranger), "UTC");
        Self { foreign_token: site.visitor().csrf(), browsers, apis, site, class }
    }

    pub fn browser(&self, actor: Actor) -> &Client {
        &self.browsers[actor as usize]
    }

    pub fn api(&self, actor: Actor) -> &Api {
        &self.apis[actor as usize]
    }

    pub fn request(&mut self, row: &Row, actor: Actor, proof: Proof) -> Reply {
        self.send(row, self.fill_in(row), actor, proof)
    }

    pub fn send(&mut self, row: &Row, (path, mut fields): Filled, actor: Actor, proof: Proof) -> Reply {
        let method: Method = row.route.method.parse().unwrap();
        let uses_token = row.route.is_api() && proof == Proof::Right;
        let client = if uses_token { self.api(actor).client() } else { self.browser(actor) };
        let request = client.request(method.clone(), &path);
        if method == Method::GET {
            return client.send(request);
        }
        if row.route.is_api() {
            let json = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
            let body: Map<_, _> = fields.into_iter().map(|(name, value)| (name, json(value))).collect();
            return client.send(request.json(&body));
        }
        match proof {
            Proof::Right => fields.push(("csrf".into(), client.csrf())),
            Proof::ForeignCsrfToken => fields.push(("csrf".into(), self.foreign_token.clone())),
            Proof::CookieOnly => {}
        }
        let reply = client.send(request.form(&fields));
        self.sign_in_again_after(&reply, actor);
        reply
    }

    /// A form may have signed the actor in or out, and the next row must meet them as they were.
    pub fn sign_in_again_after(&mut self, reply: &Reply, actor: Actor) {
        if reply.cookies().iter().any(|cookie| cookie.contains("session=")) {
            self.browsers[actor as usize] = new_browser(&self.site, actor);
            // A new password ends their tokens too.
            if let Some((name, _)) = account(actor).filter(|_| reply.path == "/account/password") {
                self.apis[actor as usize] = self.site.api(name);
            }
            if actor == Actor::Instructor {
                self.class.instructor = new_browser(&self.site, actor);
            }
        }
    }

    pub fn fill_in(&self, row: &Row) -> Filled {
        let mut path = row.route.path.replace(":.*}", "}");
        let mut fields = Vec::new();
        for (name, value) in &row.arguments {
            let value = value.strip_prefix('$').map_or_else(|| value.clone(), |name| fixtures::make(self, name));
            let parameter = format!("{{{name}}}");
            if path.contains(&parameter) {
                path = path.replace(&parameter, &value);
            } else {
                fields.push((name.clone(), value));
            }
        }
        assert!(!path.contains('{'), "{}: {path} needs an argument for each parameter", row.place);
        if row.route.method == "GET" && !fields.is_empty() {
            path = format!("{path}?{}", serde_urlencoded::to_string(&fields).unwrap());
        }
        (path, fields)
    }
}

/// The actor's user name and role.
pub fn account(actor: Actor) -> Option<(&'static str, &'static str)> {
    match actor {
        Actor::Visitor => None,
        Actor::Owner => Some(("learner-1", "learner")),
        Actor::OtherLearner => Some(("learner-2", "learner")),
        Actor::Instructor => Some(("instructor-1", "instructor")),
        Actor::Admin => Some(("admin-1", "admin")),
        Actor::Assistant => Some(("assistant-1", "learner")),
        Actor::Stranger => Some(("instructor-2", "instructor")),
    }
}

fn new_browser(site: &Site, actor: Actor) -> Client {
    account(actor).map_or_else(|| site.visitor(), |(name, _)| site.sign_in(name))
}
