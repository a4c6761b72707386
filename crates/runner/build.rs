use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    for (source, how, built) in [("warm.c", "-c", "warm.o"), ("lend.c", "-shared", "lend.so")] {
        fs::write(out.join(built), "")?;
        if env::var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu")) {
            let mut compiler = cc::Build::new().opt_level(0).get_compiler().to_command();
            compiler.args([
                how,
                "-w",
                "-fPIC",
                "-fno-plt",
                &format!("src/language/support/{source}"),
            ]);
            if !compiler.arg("-o").arg(out.join(built)).status()?.success() {
                return Err(io::Error::other(format!("cannot compile {source}")));
            }
        }
    }
    println!("cargo::rerun-if-changed=src/language/support");
    Ok(())
}
