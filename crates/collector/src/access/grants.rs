use ttft_api::{Grant, Role, site_name};
use ttft_store::{Site, Store};

use crate::problem::Problem;

/// `None` asks for `role` on all sites.
pub fn require(grant: &Grant, role: Role, site: Option<&str>) -> Result<(), Problem> {
    match &grant.site {
        _ if grant.allows(role, site) => Ok(()),
        Some(own) if site != Some(own) => {
            Err(Problem::forbidden(format!("this token is limited to the site {own}")))
        }
        _ => Err(Problem::forbidden("this needs an admin token")),
    }
}

/// The grant is checked first, so that a limited token cannot learn which other sites exist.
pub async fn find_site(
    store: &Store,
    grant: &Grant,
    role: Role,
    typed_name: &str,
) -> Result<Site, Problem> {
    let name = site_name(typed_name);
    require(grant, role, Some(&name))?;
    if let Some(site) = store.site(&name).await? {
        return Ok(site);
    }
    let sites = store.sites().await?;
    let known: Vec<_> = sites
        .iter()
        .map(|site| site.name.as_str())
        .filter(|name| grant.allows(role, Some(name)))
        .collect();
    let hint = if known.is_empty() {
        "add one with `ttft site add`".to_owned()
    } else {
        format!("known: {}", known.join(", "))
    };
    Err(Problem::not_found(format!("there is no site {name:?}; {hint}")))
}
