//! The picture and its border as a PNG.

use super::MediaError;
use crate::machine::{COLUMNS, Memory};

const WIDTH: usize = 320;
const HEIGHT: usize = 288;
const LEFT: usize = 32;
const TOP: usize = 48;
const LIT: [u8; 4] = [207, 207, 207, 255];
const UNLIT: [u8; 4] = [0, 0, 0, 255];

pub fn screenshot(memory: &Memory) -> Result<Vec<u8>, MediaError> {
    let mut pixels = vec![UNLIT; WIDTH * HEIGHT];
    for (index, &code) in memory.screen().iter().enumerate() {
        let (left, top) = (LEFT + 8 * (index % COLUMNS), TOP + 8 * (index / COLUMNS));
        for (y, row) in memory.pixels(code).into_iter().enumerate() {
            for x in (0..8).filter(|x| row << x >= 0x80) {
                pixels[(top + y) * WIDTH + left + x] = LIT;
            }
        }
    }
    encode(pixels.as_flattened()).map_err(|error| MediaError::Encoding(error.to_string()))
}

fn encode(rgba: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::{CHARACTER_RAM, ROM_SIZE, Ram, SCREEN};

    #[test]
    fn each_ace_pixel_is_one_image_pixel_inside_a_black_border() {
        let mut memory = Memory::new(&[0; ROM_SIZE], Ram::K3);
        memory.store(CHARACTER_RAM + 8 + 2, 0x40);
        memory.store(SCREEN, 1);
        memory.store(SCREEN + 767, 0x80);
        let file = std::io::Cursor::new(screenshot(&memory).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut rgba).unwrap();
        assert_eq!((frame.width, frame.height, frame.color_type), (320, 288, png::ColorType::Rgba));
        for (index, pixel) in rgba.chunks(4).enumerate() {
            let lit = matches!((index % 320, index / 320), (33, 50) | (280..288, 232..240));
            assert_eq!(pixel, if lit { [207, 207, 207, 255] } else { [0, 0, 0, 255] });
        }
    }
}
