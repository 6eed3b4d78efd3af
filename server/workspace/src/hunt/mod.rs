//! The hunt analysis's inputs and its part of a snapshot.
