//! The linker: cuts the program into pieces and packs them between the fixed addresses.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Origin, Part, ROM_SIZE};

/// A run of parts that must stay together.
pub struct Piece {
    pub parts: Range<usize>,
    pub size: usize,
}

pub struct Layout {
    /// Each piece with its address.
    pub pieces: Vec<(Piece, usize)>,
    pub free_bytes: usize,
}

pub fn place(parts: &[(Part, Origin)]) -> Result<Layout, String> {
    let (mut placed, mut floating) = (Vec::new(), Vec::new());
    for piece in cut(parts) {
        match fixed_address(&parts[piece.parts.clone()])? {
            Some(address) => placed.push((piece, address)),
            None => floating.push(piece),
        }
    }
    let mut gaps = gaps_between(&mut placed, parts)?;
    let room: usize = gaps.iter().map(Range::len).sum();
    let needed: usize = floating.iter().map(|piece| piece.size).sum();

    // Small gaps are the hard ones to use, so they choose first, and take the largest pieces
    // that fill them: that leaves small pieces to top up the larger gaps.
    gaps.sort_by_key(Range::len);
    floating.sort_by_key(|piece| Reverse(piece.size));
    for gap in gaps {
        let mut address = gap.start;
        for index in best_fill(&floating, gap.len()) {
            let piece = floating.remove(index);
            let size = piece.size;
            placed.push((piece, address));
            address += size;
        }
    }
    if floating.is_empty() {
        return Ok(Layout { pieces: placed, free_bytes: room - needed });
    }
    let describe =
        |piece: &Piece| parts[piece.parts.start].1.blame(format!("{} bytes", piece.size));
    let left: Vec<String> = floating.iter().map(describe).collect();
    Err(format!("{needed} bytes for gaps of {room}; no gap is left for\n{}", left.join("\n")))
}

/// Cuts at every end of flow, except that a relative jump holds together what it spans. A
/// fixed address needs no such help.
fn cut(parts: &[(Part, Origin)]) -> Vec<Piece> {
    let labels: BTreeMap<&str, usize> = (parts.iter().enumerate())
        .filter_map(|(index, (part, _))| match part {
            Part::Label(name) => Some((name.as_str(), index)),
            _ => None,
        })
        .collect();
    let mut spanned = vec![false; parts.len()];
    for (index, (part, _)) in parts.iter().enumerate() {
        if let Part::Relative(to) = part
            && let Some(&target) = to.target().and_then(|name| labels.get(name))
        {
            spanned[index.min(target)..index.max(target)].fill(true);
        }
    }
    let mut pieces = Vec::new();
    let (mut start, mut size) = (0, 0);
    for (index, (part, _)) in parts.iter().enumerate() {
        size += part.size();
        let ends = match (part, parts.get(index + 1)) {
            (_, None) | (Part::End, Some((Part::Pin(_), _))) => true,
            (Part::End, _) => !spanned[index],
            _ => false,
        };
        if ends {
            pieces.push(Piece { parts: start..index + 1, size });
            (start, size) = (index + 1, 0);
        }
    }
    pieces
}

/// Where a piece must start, if anything in it is pinned.
fn fixed_address(piece: &[(Part, Origin)]) -> Result<Option<usize>, String> {
    let (mut start, mut offset) = (None, 0);
    for (part, origin) in piece {
        if let Part::Pin(address) = part {
            let wanted = usize::from(*address);
            let actual = *start.get_or_insert(wanted.saturating_sub(offset)) + offset;
            if actual != wanted {
                return Err(origin.blame(format!("this falls at {actual:04X}, not {wanted:04X}")));
            }
        }
        offset += part.size();
    }
    Ok(start)
}

fn gaps_between(
    fixed: &mut [(Piece, usize)],
    parts: &[(Part, Origin)],
) -> Result<Vec<Range<usize>>, String> {
    fixed.sort_by_key(|(_, address)| *address);
    let (mut gaps, mut free_from) = (Vec::new(), 0);
    let mut starts = fixed.iter().map(|(_, address)| *address).skip(1);
    for (piece, address) in fixed.iter() {
        gaps.push(free_from..*address);
        free_from = address + piece.size;
        let limit = starts.next().unwrap_or(ROM_SIZE);
        if free_from > limit {
            let problem = format!("this runs {} bytes past {limit:04X}", free_from - limit);
            return Err(parts[piece.parts.start].1.blame(problem));
        }
    }
    gaps.push(free_from..ROM_SIZE);
    Ok(gaps)
}

/// The pieces that come nearest to filling `room`, as descending indices: a subset sum that
/// prefers the earlier pieces.
fn best_fill(pieces: &[Piece], room: usize) -> Vec<usize> {
    // For each total, the piece that first made it possible.
    let mut last_piece: Vec<Option<usize>> = vec![None; room + 1];
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.size > 0) {
        for total in (piece.size..=room).rev() {
            let rest = total - piece.size;
            if last_piece[total].is_none() && (rest == 0 || last_piece[rest].is_some()) {
                last_piece[total] = Some(index);
            }
        }
    }
    let mut total = last_piece.iter().rposition(Option::is_some).unwrap_or(0);
    let mut chosen: Vec<usize> = (0..pieces.len()).rev().filter(|&i| pieces[i].size == 0).collect();
    while let Some(index) = last_piece[total] {
        chosen.push(index);
        total -= pieces[index].size;
    }
    chosen
}
