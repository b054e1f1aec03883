use std::io::Write;

use anyhow::Result;
use clap_complete::Shell;

/// Print a shell's completions for ttft
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft completions bash > ~/.local/share/bash-completion/completions/ttft
  ttft completions zsh > ~/.zfunc/_ttft      # a folder in $fpath
  ttft completions fish > ~/.config/fish/completions/ttft.fish")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut whole: clap::Command) -> Result<()> {
        // Gathered first, since the generator panics when its reader leaves.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "ttft", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
