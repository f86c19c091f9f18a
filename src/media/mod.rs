//! Bytes to values and back: source text, tapes, snapshots, pictures and sound.
