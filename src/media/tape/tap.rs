//! `.tap`: each block is a length, a payload and a checksum. Its flag is implied.

use super::block::{Block, DATA_FLAG, HEADER_FLAG, HEADER_LENGTH};
use crate::media::MediaError;

/// The length of an Ace header, which starts all but headerless tapes.
pub(super) const SIGNATURE: &[u8] = &[0x1A, 0x00];
/// The length and flag of a Spectrum header.
pub(super) const SPECTRUM_SIGNATURE: &[u8] = &[0x13, 0x00, 0x00];
const FORMAT: &str = ".tap tape";

/// Length alone would mistake a file of 25 bytes for a header.
fn implied_flag(previous: Option<&Block>, payload: &[u8]) -> u8 {
    let follows_header = previous.is_some_and(|block| block.flag == HEADER_FLAG);
    if payload.len() == HEADER_LENGTH && !follows_header { HEADER_FLAG } else { DATA_FLAG }
}

/// Serial transfers round a file up with one of these bytes.
fn is_padding(rest: &[u8]) -> bool {
    [0x00, 0x1A].iter().any(|filler| rest.iter().all(|byte| byte == filler))
}

pub(super) fn parse(mut rest: &[u8]) -> Result<Vec<Block>, MediaError> {
    if rest.starts_with(SPECTRUM_SIGNATURE) {
        return Err(MediaError::SpectrumTape);
    }
    let (mut blocks, mut budget) = (Vec::new(), super::Budget::default());
    while !rest.is_empty() && (blocks.is_empty() || !is_padding(rest)) {
        let number = blocks.len() + 1;
        let split = rest
            .split_first_chunk()
            .and_then(|(length, rest)| rest.split_at_checked(u16::from_le_bytes(*length).into()));
        let Some((stored, after)) = split else {
            let detail = format!("it ends inside block {number}");
            return Err(MediaError::CutOff { format: FORMAT, detail });
        };
        let block = stored.split_last().map(|(&checksum, payload)| Block {
            flag: implied_flag(blocks.last(), payload),
            payload: payload.into(),
            checksum,
        });
        let Some(block) = block.filter(Block::is_intact) else {
            let detail = format!("block {number} fails its checksum");
            return Err(MediaError::Corrupt { format: FORMAT, detail });
        };
        budget.spend(&super::Segment::of_block(&block))?;
        blocks.push(block);
        rest = after;
    }
    Ok(blocks)
}

pub(super) fn write(blocks: &[Block]) -> Result<Vec<u8>, MediaError> {
    let (mut bytes, mut previous) = (Vec::new(), None);
    for block in blocks {
        let length = u16::try_from(block.payload.len() + 1).map_err(|_| MediaError::NeedsTzx)?;
        if block.flag != implied_flag(previous, &block.payload) || !block.is_intact() {
            return Err(MediaError::NeedsTzx);
        }
        bytes.extend(length.to_le_bytes());
        bytes.extend(&block.played()[1..]);
        previous = Some(block);
    }
    Ok(bytes)
}
