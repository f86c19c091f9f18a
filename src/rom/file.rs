//! Reading a ROM from a file, and telling which one it is.

use std::fmt;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use sha2::{Digest, Sha256};

use super::builtin;
use crate::machine::{Firmware, ROM_SIZE};
use crate::media::file;

const STOCK_SHA256: &str = "6c898799cd9782f24e98dfb4302d01984daabb9cffe353a2d491212bea0b6d2d";
/// How MAME names the two halves.
const HALVES: [&str; 2] = ["rom-a.z1", "rom-b.z2"];
const REMEDY: &str = "give an 8,192-byte image or MAME's jupace.zip, or use --rom builtin";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    BuiltIn,
    /// From a saved session, and not the same as this program's.
    EarlierBuiltIn,
    Stock,
    Other,
}

#[derive(Clone, Debug)]
pub struct Rom {
    firmware: Arc<Firmware>,
    sha256: String,
    kind: Kind,
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

impl Rom {
    pub fn built_in() -> Rom {
        static BUILT_IN: LazyLock<Rom> =
            LazyLock::new(|| Rom::identify(*builtin::IMAGE, Kind::Other));
        BUILT_IN.clone()
    }

    /// The built-in ROM of whichever version saved a session.
    pub fn once_built_in(image: [u8; ROM_SIZE]) -> Rom {
        Rom::identify(image, Kind::EarlierBuiltIn)
    }

    fn identify(image: [u8; ROM_SIZE], otherwise: Kind) -> Rom {
        let sha256 = sha256(&image);
        let kind = match sha256.as_str() {
            STOCK_SHA256 => Kind::Stock,
            _ if image == *builtin::IMAGE => Kind::BuiltIn,
            _ => otherwise,
        };
        Rom { firmware: Arc::new(Firmware::new(image)), sha256, kind }
    }

    /// A path, or `builtin`.
    pub fn read(path: &Path) -> Result<Rom, String> {
        if path == Path::new("builtin") {
            return Ok(Rom::built_in());
        }
        let place = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let complain = |problem: String| format!("the ROM {} {problem}; {REMEDY}", place.display());
        let mut bytes =
            file::read(path).map_err(|error| complain(format!("cannot be read: {error}")))?;
        if bytes.starts_with(b"PK\x03\x04") {
            bytes = unzip(&bytes).map_err(complain)?;
        }
        let image = bytes
            .try_into()
            .map_err(|it: Vec<u8>| complain(format!("holds {} bytes", it.len())))?;
        Ok(Rom::identify(image, Kind::Other))
    }

    pub fn firmware(&self) -> Arc<Firmware> {
        self.firmware.clone()
    }

    pub fn image(&self) -> &[u8; ROM_SIZE] {
        self.firmware.image()
    }

    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Whether the image is the project's own, and so may be passed on.
    pub fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn | Kind::EarlierBuiltIn)
    }

    /// Whether [`builtin::label`] describes it.
    pub fn has_labels(&self) -> bool {
        self.kind == Kind::BuiltIn
    }
}

impl fmt::Display for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.kind {
            Kind::BuiltIn | Kind::EarlierBuiltIn => "built-in",
            Kind::Stock => "stock",
            Kind::Other => "custom",
        })
    }
}

fn unzip(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn fmt::Display| format!("is a damaged zip file ({error})");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|it| damaged(&it))?;
    let mut image = Vec::new();
    for half in HALVES {
        let is_half = |name: &std::borrow::Cow<str>| {
            name.rsplit('/').next().is_some_and(|it| it.eq_ignore_ascii_case(half))
        };
        let name = archive
            .file_names()
            .flatten()
            .find(is_half)
            .ok_or(format!("is a zip file without {half}"))?
            .into_owned();
        let member = archive.by_name(&name).map_err(|it| damaged(&it))?;
        member.take(ROM_SIZE as u64).read_to_end(&mut image).map_err(|it| damaged(&it))?;
    }
    Ok(image)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn read(bytes: &[u8]) -> Result<Rom, String> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        Rom::read(file.path())
    }

    fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in members {
            writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(bytes).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    #[test]
    fn a_mame_zip_is_joined_in_the_right_order() {
        let (low, high) = builtin::IMAGE.split_at(ROM_SIZE / 2);
        let rom = read(&zipped(&[
            ("jupace/ROM-B.Z2", high),
            ("dos 4.bin", low),
            ("jupace/rom-a.z1", low),
        ]));
        assert_eq!(rom.unwrap().image(), builtin::IMAGE);
        assert!(read(&zipped(&[("rom-a.z1", low)])).unwrap_err().contains("without rom-b.z2"));
    }

    #[test]
    fn an_image_is_told_by_its_bytes() {
        assert_eq!(read(builtin::IMAGE).unwrap().to_string(), "built-in");
        assert_eq!(read(&[0; ROM_SIZE]).unwrap().to_string(), "custom");
        assert!(read(&[0; 4096]).unwrap_err().contains("holds 4096 bytes"));
    }
}
