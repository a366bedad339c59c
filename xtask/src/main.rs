//! Compiles one WebAssembly binary for each Cargo feature, and writes each to `www/lib/generated`
//! with its bindings. With features as arguments, it compiles only those. `--checked` turns on
//! overflow checks and debug assertions, for the fuzzers, and writes to `www/lib/checked`.

mod pack;

use anyhow::{Context, Result, ensure};
use pack::{Codec, write_packed_module};
use std::{env, fs, path::Path, process::Command};

const FEATURES: [&str; 5] = ["storage", "race", "rolling", "engine", "algorithm"];
const TARGET: &str = "wasm32-unknown-unknown";
/// These save 15 KB over `opt-level` 3, at about the same speed. V8 unrolls loops itself.
const ENGINE_FLAGS: [&str; 4] = [
    "-Copt-level=2",
    "-Cno-vectorize-loops",
    "-Cllvm-args=--unroll-runtime=false",
    "-Cllvm-args=--unroll-allow-partial=false",
];

fn main() -> Result<()> {
    env::set_current_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(".."))?;
    install_target()?;
    let (flags, requested_features): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|arg| arg == "--checked");
    let (profile, output_directory) = if flags.is_empty() {
        ("wasm", "www/lib/generated")
    } else {
        ("checked", "www/lib/checked")
    };
    let features = if requested_features.is_empty() {
        FEATURES.map(String::from).into()
    } else {
        requested_features
    };
    fs::create_dir_all(output_directory)?;
    features.iter().try_for_each(|feature| build_feature(feature, profile, output_directory))
}

fn build_feature(feature: &str, profile: &str, output_directory: &str) -> Result<()> {
    // A classic script uses the race's binary for the storage models too, and the engine's for the
    // algorithms, since each pair shares most of its code. An algorithm runs one step for each frame.
    let (features, size_flags, codec): (_, &[_], _) = match feature {
        "race" => ("storage,race", &[], Codec::Lzma),
        "engine" => ("engine,algorithm", &ENGINE_FLAGS, Codec::Lzma),
        "algorithm" => (feature, &["-Copt-level=s"], Codec::Deflate),
        _ => (feature, &[], Codec::Deflate),
    };
    let mut arguments = vec!["--no-default-features", "--features", features, "--"];
    arguments.extend(size_flags.iter().filter(|_| profile == "wasm"));
    let wasm_path = compile_package("sliding-window-lab", profile, &arguments)?;
    let module_path = format!("{output_directory}/{feature}-packed.ts");
    write_packed_module(&module_path, &fs::read(&wasm_path)?, codec, || {
        generate_bindings(&wasm_path, output_directory, feature)
    })?;
    if let Codec::Lzma = codec {
        let decoder = fs::read(compile_package("lzma-decoder", profile, &[])?)?;
        let module_path = format!("{output_directory}/lzma-packed.ts");
        write_packed_module(&module_path, &decoder, Codec::Deflate, || Ok(decoder.clone()))?;
    }
    Ok(())
}

/// Returns the path of the compiler's output. `arguments` go to `cargo rustc`.
fn compile_package(package: &str, profile: &str, arguments: &[&str]) -> Result<String> {
    let target_dir = env::var("CARGO_TARGET_DIR").unwrap_or("target".into());
    run_command(
        Command::new("cargo")
            .args(["rustc", "--package", package, "--lib", "--crate-type", "cdylib"])
            .args(["--profile", profile, "--target", TARGET, "--target-dir", &target_dir])
            .args(arguments)
            .env("CARGO_ENCODED_RUSTFLAGS", build_rust_flags()?),
    )?;
    Ok(format!("{target_dir}/{TARGET}/{profile}/{}.wasm", package.replace('-', "_")))
}

/// Writes the JavaScript bindings, and returns the binary that they call.
fn generate_bindings(wasm_path: &str, output_directory: &str, name: &str) -> Result<Vec<u8>> {
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm_path)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(env::var_os("KEEP_NAMES").is_none())
        .remove_producers_section(true)
        .generate(output_directory)?;
    Ok(fs::read(format!("{output_directory}/{name}_bg.wasm"))?)
}

/// Enables SIMD, and removes local directories from the source paths in panic messages.
fn build_rust_flags() -> Result<String> {
    let default = || Some(env::home_dir()?.join(".cargo").into_os_string());
    let cargo_home = env::var_os("CARGO_HOME").or_else(default).context("set CARGO_HOME")?;
    // With the `rust-src` component, the standard library's paths are under the sysroot.
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output()?.stdout;
    let flags = [
        "-Ctarget-feature=+simd128".into(),
        format!("--remap-path-prefix={}=cargo", cargo_home.display()),
        format!(
            "--remap-path-prefix={}/lib/rustlib/src/rust=rust",
            String::from_utf8(sysroot)?.trim()
        ),
    ];
    Ok(flags.join("\x1f"))
}

fn install_target() -> Result<()> {
    let target_libdir =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if Path::new(String::from_utf8(target_libdir.stdout)?.trim()).exists() {
        return Ok(());
    }
    run_command(Command::new("rustup").args(["target", "add", TARGET]))
        .with_context(|| format!("install Rust's {TARGET} target, then build again"))
}

fn run_command(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}
