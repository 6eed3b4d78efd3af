//! The language server, over real pipes.

mod commits;
mod conformance;
mod guidance;
mod hunt;
mod manners;
mod moving;
mod scatter;
mod sensitivity;
mod soak;
mod topology;
mod trend;
mod watching;
