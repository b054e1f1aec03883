mod delivery;
mod explained;
mod firing;
mod rules;
mod scene;
