//! Usage: kibitzer-bindgen MODULE FOLDER

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [module, folder] = &Vec::from_iter(env::args_os().skip(1))[..] else {
        return Err("usage: kibitzer-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
