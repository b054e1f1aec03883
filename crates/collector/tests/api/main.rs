mod access;
mod app;
mod connections;
mod data;
mod ingest;
mod location;
mod report;
