//! Why a file could not be read or written. Each message follows the file's name.

use thiserror::Error;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum MediaError {
    #[error("is empty; check that it was copied whole")]
    Empty,
    #[error("is too large: the limit is {0}; split it into smaller files")]
    TooLarge(&'static str),
    #[error("is a cut-off {format}: {detail}; get a complete copy")]
    CutOff { format: &'static str, detail: String },
    #[error("is a corrupt {format}: {detail}; get a good copy")]
    Corrupt { format: &'static str, detail: String },
    #[error("is a ZX Spectrum tape, which an Ace cannot load; look for the Jupiter Ace version")]
    SpectrumTape,
    #[error("uses TZX block {0:02X}, which is not supported; convert it to .tap or WAV")]
    UnsupportedBlock(u8),
    #[error("is a sound file with no Ace tape signal in it; record the tape again, louder")]
    NoSignal,
    #[error("is not a WAV file that can be read ({0}); save it as PCM")]
    BadWav(String),
    #[error("is an archive; unpack it and open the file inside")]
    Archive,
    #[error(
        "is a binary file, not FORTH source, a tape or a snapshot; \
         to put its bytes in memory, use `load FILE at ADDR`"
    )]
    Binary,
    #[error(
        "is a snapshot that lacks its return stack, so it cannot be resumed; \
         load the program from a tape instead"
    )]
    NoReturnStack,
    #[error("cannot hold this tape's custom signal; write a .tzx or a .wav instead")]
    NeedsTzx,
    #[error("is a recording, which writing to it would spoil; choose another name")]
    Recording,
    #[error("could not be encoded: {0}")]
    Encoding(String),
}
