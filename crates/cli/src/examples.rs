//! The examples at the end of `--help`.

use clap::Command;

/// Repeats each example of `ttft site` under the subcommand that it shows, such as `ttft site add`.
pub fn hand_down(command: Command) -> Command {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let parent = command.get_name().to_owned();
    command.mut_subcommands(|action| {
        let call = ["ttft", &parent, action.get_name()];
        let own: Vec<_> =
            help.lines().filter(|line| line.split_whitespace().take(3).eq(call)).collect();
        if own.is_empty() {
            action
        } else {
            action.after_help(format!("Examples:\n{}", own.join("\n")))
        }
    })
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::Cli;

    /// The arguments of each `ttft` in a line of shell.
    fn calls(line: &str) -> Vec<Vec<String>> {
        let words = shlex::split(line).unwrap_or_else(|| panic!("a quote is open in {line}"));
        (words.split(|word| ["|", ">", "<", "&&"].contains(&word.as_str())))
            .filter_map(|call| Some(call[call.iter().position(|word| word == "ttft")?..].to_vec()))
            .collect()
    }

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        let cli = Cli::command();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let help = help.replace("\\\n", " ");
            let examples = help.lines().skip_while(|line| !line.starts_with("Example")).skip(1);
            let calls: Vec<_> =
                examples.take_while(|line| line.starts_with(' ')).flat_map(calls).collect();
            let name = command.get_name();
            assert!(calls.iter().flatten().any(|word| word == name), "{name} has no example");
            for call in calls {
                if let Err(error) = Cli::try_parse_from(&call) {
                    assert!(!error.use_stderr(), "{}\n{error}", call.join(" "));
                }
            }
        }
    }

    #[test]
    fn every_argument_says_what_it_is() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{} {argument:?}", command.get_name());
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }

    #[test]
    fn a_subcommand_gets_only_its_own_examples() {
        let site = Command::new("site")
            .after_help("Examples:\n  ttft site add a\n  ttft site address\n  ttft site add b")
            .subcommands(["add", "list"].map(Command::new));
        let help: Vec<_> = (hand_down(site).get_subcommands())
            .map(|action| action.get_after_help().map(ToString::to_string))
            .collect();
        assert_eq!(help, [Some("Examples:\n  ttft site add a\n  ttft site add b".into()), None]);
    }
}
