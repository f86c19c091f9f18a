//! A read-only view of a machine as FORTH.
