//! The room between the two stacks, now and at its worst.

use ratatui::text::Span;

use super::{Scene, Sheet, fitted, plain, styled};
use crate::command::separation_in_words;
use crate::forth::sysvar::DICTIONARY_START;

/// With less headroom than this, the separation is shown as a warning.
const TIGHT: i32 = 32;

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let (theme, forth, gauge) = (scene.theme, scene.forth(), scene.world().gauge());
    let (separation, lowest) = (forth.separation(), gauge.lowest);
    let least_headroom = forth.headroom() - (separation - lowest.separation);
    let amount = |bytes: i32| match bytes {
        ..0 => styled(separation_in_words(bytes), theme.error),
        _ if forth.headroom() - (separation - bytes) < TIGHT => {
            styled(bytes.to_string(), theme.warning)
        }
        _ => plain(bytes.to_string()),
    };
    let chain = &scene.facts.chain_at_lowest;
    sheet.title = vec![
        styled("Separation ", theme.title),
        amount(separation),
        plain(", lowest "),
        amount(lowest.separation),
    ]
    .into();
    let innermost = chain
        .iter()
        .rfind(|name| scene.facts.dictionary.find(name).is_some_and(|it| !it.is_in_rom()));
    sheet.note = innermost
        .or(chain.last())
        .map(|word| scene.faint(format!("in {word}")).into())
        .unwrap_or_default();

    let dictionary = i64::from(forth.here().0) - i64::from(DICTIONARY_START.0);
    let data = 2 * i64::from(forth.depth());
    let returns = i64::from(forth.ramtop())
        - i64::from(scene.world().machine().registers.sp.wrapping_sub(1))
        - 1;
    let ever_used = i64::from(separation - lowest.separation);
    let parts = [
        (dictionary, "█", theme.dictionary),
        (data, "▓", theme.data_stack),
        (lowest.separation.into(), "·", theme.faint),
        (ever_used, "░", theme.faint),
        (returns, "▒", theme.return_stack),
    ];
    let widths = share(&parts.map(|(bytes, ..)| bytes.max(0) as usize), sheet.width);
    sheet.push(
        parts
            .iter()
            .zip(widths)
            .map(|(&(_, mark, style), width)| styled(mark.repeat(width), style)),
    );
    let mut legend = vec![
        styled(format!("dictionary {dictionary}  "), theme.dictionary),
        styled(format!("data {data}  "), if data < 0 { theme.error } else { theme.data_stack }),
        scene.faint(format!("free {}  ", separation.max(0))),
        styled(format!("return {returns}"), theme.return_stack),
    ];
    // The title has the free bytes too.
    if legend.iter().map(Span::width).sum::<usize>() > sheet.width {
        legend.remove(2);
    }
    sheet.push(legend);
    let (peak_data, peak_return) = (gauge.peak_depth, gauge.peak_return_stack(forth));
    sheet.push([scene.faint(format!(
        "peak depth {peak_data}, return {peak_return}; headroom {least_headroom}"
    ))]);
    let interrupt = if lowest.in_interrupt { " (interrupt)" } else { "" };
    let worst = format!("frame {}{interrupt} {}", lowest.frame, chain.join(" › "));
    sheet.push([scene.faint(fitted(&worst, sheet.width))]);
}

/// Shares `width` in proportion, giving at least one cell to each part that is not empty.
pub fn share(parts: &[usize], width: usize) -> Vec<usize> {
    let total = parts.iter().sum::<usize>().max(1);
    let spare = width.saturating_sub(parts.iter().filter(|&&part| part > 0).count());
    let mut before = 0;
    let cells = |&part: &usize| {
        before += part;
        usize::from(part > 0) + before * spare / total - (before - part) * spare / total
    };
    parts.iter().map(cells).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_is_full_and_shows_even_two_bytes() {
        assert_eq!(share(&[630, 2, 0, 290, 10], 45), [28, 1, 0, 14, 2]);
    }
}
