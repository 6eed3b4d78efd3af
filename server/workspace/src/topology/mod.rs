//! The topology analysis's inputs and its part of a snapshot.
