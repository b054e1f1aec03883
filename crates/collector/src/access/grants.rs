use ttft_api::{Role, Session, site_name};
use ttft_store::{Site, Store};

use crate::problem::Problem;

/// `None` asks for `role` on all sites.
pub fn require(caller: &Session, role: Role, site: Option<&str>) -> Result<(), Problem> {
    let own = Vec::from_iter(caller.grants().flat_map(|grant| grant.site.as_deref())).join(" and ");
    Err(Problem::forbidden(match (caller.allows(Role::Read, site), caller.session_id) {
        _ if caller.allows(role, site) => return Ok(()),
        (false, None) => format!("this token is limited to the site {own}"),
        (false, Some(_)) => format!("your rights are limited to {own}"),
        (true, None) => "this needs an admin token".into(),
        (true, Some(_)) => "this needs an admin".into(),
    }))
}

/// Of any site.
pub fn require_some_admin(caller: &Session) -> Result<(), Problem> {
    let greatest = caller.grants().max_by_key(|grant| grant.role);
    require(caller, Role::Admin, greatest.and_then(|grant| grant.site.as_deref()))
}

/// The grant is checked first, so that a limited token cannot learn which other sites exist.
pub async fn find_site(
    store: &Store,
    caller: &Session,
    role: Role,
    typed_name: &str,
) -> Result<Site, Problem> {
    let name = site_name(typed_name);
    require(caller, role, Some(&name))?;
    if let Some(site) = store.site(&name).await? {
        return Ok(site);
    }
    let sites = store.sites().await?;
    let known: Vec<_> = sites
        .iter()
        .map(|site| site.name.as_str())
        .filter(|name| caller.allows(role, Some(name)))
        .collect();
    let hint = if known.is_empty() {
        "add one with `ttft site add`".to_owned()
    } else {
        format!("known: {}", known.join(", "))
    };
    Err(Problem::not_found(format!("there is no site {name:?}; {hint}")))
}
