use anyhow::Result;
use reqwest::Method;
use serde_json::json;
use ttft_store::Role;

use crate::client::Connection;
use crate::output::{Output, Table, items, text};

/// Add, list and revoke tokens
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft token add --role read --site shop --name grafana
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
    },
    /// List the tokens, without their secrets
    List,
    /// Revoke a token
    Remove {
        /// Its number, from `ttft token list`
        id: u32,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum RoleFlag {
    Read,
    Admin,
}

impl From<RoleFlag> for Role {
    fn from(flag: RoleFlag) -> Self {
        match flag {
            RoleFlag::Read => Self::Read,
            RoleFlag::Admin => Self::Admin,
        }
    }
}

impl Token {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        match self.action {
            Action::Add { role, site, name } => {
                let body = json!({ "role": Role::from(role), "site": site, "name": name });
                let added =
                    client.json(client.request(Method::POST, &["tokens"]).json(&body)).await?;
                let (token, url) =
                    (text(&added["token"]), client.url.as_str().trim_end_matches('/'));
                let prose = format!(
                    "Token {}, shown only this once:\n\n{token}\n\nSign in: {url}/login#token={token}",
                    added["id"]
                );
                self.output.print_as(&added, &Table::of([&added], &["id", "token"]), &prose)
            }
            Action::List => {
                let tokens = client.json(client.get(&["tokens"])).await?;
                self.output.print(
                    &tokens,
                    &Table::of(
                        items(&tokens["tokens"]),
                        &["id", "name", "role", "site", "created_at"],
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
