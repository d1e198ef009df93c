//! Where a request really came from, and how its sender reaches this site.

use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use actix_web::HttpRequest;
use actix_web::http::{Uri, header};

/// The site's address as users see it, with no trailing slash.
#[derive(Clone, Debug)]
pub struct PublicUrl(String);

impl PublicUrl {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected http:// or https:// and a host with no path, as in https://judge.example.edu";
        let uri: Uri = text.parse().map_err(|_| EXPECTED)?;
        match (uri.scheme_str(), uri.authority(), uri.path(), uri.query()) {
            (Some(scheme @ ("http" | "https")), Some(host), "/", None) => Ok(Self(format!("{scheme}://{host}"))),
            _ => Err(EXPECTED),
        }
    }
}

/// What stands between users and the server.
pub struct Deployment {
    pub public_url: Option<PublicUrl>,
    pub trusted_proxies: Vec<IpAddr>,
}

impl Deployment {
    pub fn is_https(&self, request: &HttpRequest) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.0.starts_with("https:"))
            || header_text(request, "x-forwarded-proto")
                .is_some_and(|scheme| scheme.starts_with("https") && self.is_trusted(peer_address(request)))
    }

    /// The start of a link that will be copied out of the site.
    pub fn base_url(&self, request: &HttpRequest) -> String {
        if let Some(url) = &self.public_url {
            return url.0.clone();
        }
        let scheme = if self.is_https(request) { "https" } else { "http" };
        let host = header_text(request, header::HOST.as_str()).unwrap_or(request.app_config().host());
        format!("{scheme}://{host}")
    }

    /// Follows `X-Forwarded-For` from the right for as long as the hop that wrote it is a trusted proxy.
    pub fn client_address(&self, request: &HttpRequest) -> IpAddr {
        let mut address = peer_address(request);
        let headers = request.headers().get_all("x-forwarded-for").filter_map(|value| value.to_str().ok());
        let hops: Vec<&str> = headers.flat_map(|value| value.split(',')).collect();
        for hop in hops.into_iter().rev() {
            match hop.trim().parse::<IpAddr>() {
                Ok(earlier) if self.is_trusted(address) => address = earlier.to_canonical(),
                _ => break,
            }
        }
        address
    }

    fn is_trusted(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxy| proxy.to_canonical() == address)
    }
}

fn peer_address(request: &HttpRequest) -> IpAddr {
    request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical())
}

pub fn bearer_token(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = header_text(request, header::AUTHORIZATION.as_str())?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn header_text<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}
