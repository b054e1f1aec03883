use anyhow::Result;
use reqwest::Method;
use ttft_api::{NewToken, Secret, Tokens};

use crate::client::{Answer, Connection};
use crate::output::{Output, Table, cells};
use crate::role::RoleFlag;

/// Add, list and revoke tokens
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft token add --role read --site shop --name grafana --expires 90d
  ttft token remove 3")]
pub struct Token {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a token, and print it with a sign-in link, this once
    Add {
        /// What it may do
        #[arg(long, value_enum, default_value_t = RoleFlag::Read)]
        role: RoleFlag,
        /// The only site it reaches [default: all]
        #[arg(long)]
        site: Option<String>,
        /// A note of who or what it is for
        #[arg(long)]
        name: Option<String>,
        /// A time, or how long from now, such as 90d [default: never]
        #[arg(long, value_name = "TIME")]
        expires: Option<String>,
    },
    /// List the tokens, without their secrets
    List,
    /// Revoke a token
    Remove {
        /// Its number, from `ttft token list`
        id: u32,
    },
}

impl Token {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        match self.action {
            Action::Add { role, site, name, expires } => {
                let new = NewToken { role: role.into(), site, name, expires_at: expires };
                let added: Answer<Secret> =
                    client.ask(client.request(Method::POST, &["tokens"]).json(&new)).await?;
                let (Secret { id, token }, url) =
                    (&*added, client.url.as_str().trim_end_matches('/'));
                let prose = format!(
                    "Token {id}, shown only this once:\n\n{token}\n\nSign in: {url}/login#token={token}"
                );
                self.output.print_as(
                    &added.json,
                    &Table::new(["id", "token"], [cells![id, token]]),
                    &prose,
                )
            }
            Action::List => {
                let all: Answer<Tokens> = client.ask(client.get(&["tokens"])).await?;
                let rows = all.tokens.iter().map(|one| {
                    cells![
                        one.id,
                        one.name,
                        one.grant.role,
                        one.grant.site,
                        one.created_at,
                        one.expires_at,
                        one.last_used_at
                    ]
                });
                self.output.print(
                    &all.json,
                    &Table::new(
                        ["id", "name", "role", "site", "created_at", "expires_at", "last_used_at"],
                        rows,
                    ),
                )
            }
            Action::Remove { id } => {
                client.send(client.request(Method::DELETE, &["tokens", &id.to_string()])).await?;
                eprintln!("Revoked token {id}.");
                Ok(())
            }
        }
    }
}
