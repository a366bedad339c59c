//! Writes a binary into a TypeScript module as base64. Gzip compresses base64 poorly, so the binary
//! is compressed before it is encoded.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs, io::Write, num::NonZero};

/// The compression format of a packed binary.
#[derive(Clone, Copy)]
pub enum Codec {
    Deflate,
    /// A fifth smaller than deflate, but its decoder is 7 KB, so it pays only where the engine is bundled too.
    Lzma,
}

/// Writes the module at `module_path` with the result of `create_binary`. Does nothing if the
/// module was already made from `compiler_output`.
pub fn write_packed_module(
    module_path: &str,
    compiler_output: &[u8],
    codec: Codec,
    create_binary: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    (compiler_output, env::var_os("KEEP_NAMES"), include_str!("main.rs"), include_str!("pack.rs"))
        .hash(&mut hasher);
    let header = format!("// Input hash: {:016x}\n", hasher.finish());
    if fs::read_to_string(module_path).is_ok_and(|module| module.starts_with(&header)) {
        return Ok(());
    }
    let compressed = match codec {
        Codec::Deflate => compress_deflate(&create_binary()?)?,
        Codec::Lzma => compress_lzma(&create_binary()?)?,
    };
    let base64 = BASE64_STANDARD.encode(compressed);
    Ok(fs::write(module_path, format!("{header}export const packed: string = \"{base64}\";\n"))?)
}

fn compress_deflate(binary: &[u8]) -> Result<Vec<u8>> {
    // Zopfli is slow, and a build that overrides the optimization level is not for release.
    let block_type = match env::var_os("CARGO_PROFILE_WASM_OPT_LEVEL") {
        Some(_) => zopfli::BlockType::Uncompressed,
        None => zopfli::BlockType::Dynamic,
    };
    let options = zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
    let mut encoder = zopfli::DeflateEncoder::new(options, block_type, Vec::new());
    encoder.write_all(binary)?;
    Ok(encoder.finish()?)
}

fn compress_lzma(binary: &[u8]) -> Result<Vec<u8>> {
    // `pb: 0` because WebAssembly instructions are not aligned.
    let options =
        LzmaOptions { dict_size: 1 << 20, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(9) };
    let mut encoder = LzmaWriter::new_use_header(Vec::new(), &options, Some(binary.len() as u64))?;
    encoder.write_all(binary)?;
    Ok(encoder.finish()?)
}
