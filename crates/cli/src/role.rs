//! A role as the value of a flag.

use ttft_api::Role;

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
