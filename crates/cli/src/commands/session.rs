use anyhow::{Result, bail};
use reqwest::Method;
use ttft_api::Sessions;

use crate::client::{Answer, Connection};
use crate::output::{Output, Table, cells, printable};

/// List and end the sessions of people who signed in by OpenID Connect
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft session list
  ttft session end ada@example.com")]
pub struct Session {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List who is signed in
    List,
    /// End a session, or all of one person's
    End {
        /// Its number, or the person's name, from `ttft session list`
        which: String,
    },
}

impl Session {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let all: Answer<Sessions> = client.ask(client.get(&["sessions"])).await?;
        let Action::End { which } = self.action else {
            let rows = all.sessions.iter().map(|it| {
                cells![it.id, it.name, it.known_as, it.created_at, it.expires_at, it.last_used_at]
            });
            let header = ["id", "name", "known_as", "created_at", "expires_at", "last_used_at"];
            return self.output.print(&all.json, &Table::new(header, rows));
        };
        let which = which.trim();
        let own = all
            .sessions
            .iter()
            .filter(|it| which.parse() == Ok(it.id) || it.name.eq_ignore_ascii_case(which));
        let own = Vec::from_iter(own);
        if own.is_empty() {
            bail!("there is no such session; see `ttft session list`");
        }
        for session in own {
            client
                .send(client.request(Method::DELETE, &["sessions", &session.id.to_string()]))
                .await?;
            eprintln!("Ended session {} of {}.", session.id, printable(&session.name));
        }
        Ok(())
    }
}
