use std::fs;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// How long a test waits for something that should happen at once, before it gives up.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub const RULES: &str = r#"
tags = ["Cue.Hit", "Cue.Crit", "State.Burning", "Building"]

[attributes]
Strength = 10
Attack = "Strength * 2"
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"], cue = "Cue.Hit" }

[effects.Burning]
duration = 3
period = 1
grants = ["State.Burning"]
modifiers = [{ attribute = "Damage", add = 10 }]

[effects.Ticking]
duration = "infinite"
period = 0.001

[effects.Rage]
duration = 5
modifiers = [{ attribute = "Attack", percent = 50 }]

[effects.Broken]
modifiers = [{ attribute = "Strength", add = "1 / (Strength - 10)" }]

[effects.Swing]
execution = "Swing"

[executions]
Swing = "if chance(0.25) { cue(Cue.Crit); target.Damage += source.Attack * 2 } else { target.Damage += source.Attack }"

[slots]
Hand = 1

[items.Axe]
slot = "Hand"
stats = [{ attribute = "Attack", multiply_compound = 1.2 }]
"#;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

pub fn modstack(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_modstack"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Ran {
        let all = format!("{}{}", self.stdout, self.stderr);
        for part in parts {
            assert!(all.contains(part), "`{part}` is not in:\n{all}");
        }
        self
    }

    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A folder whose `rules.toml` holds [`RULES`].
pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn new() -> Folder {
        let folder = Folder::empty();
        folder.write("rules.toml", RULES);
        folder
    }

    /// With a scenario called `it`, whose first line is line 3 of `it.toml`.
    pub fn with_scenario(text: &str) -> Folder {
        let folder = Folder::new();
        folder.write_scenario(text);
        folder
    }

    pub fn write_scenario(&self, text: &str) {
        self.write("it.toml", format!("[scenarios]\nit = '''\n{text}\n'''\n"));
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Changes the first `from` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} does not hold {from}");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn run(&self, arguments: &str) -> Ran {
        ran(&mut modstack(self.path(), arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        file.rewind().unwrap();
        ran(modstack(self.path(), arguments).stdin(file))
    }

    /// Starts a command that runs until it is stopped. Its two outputs are read as one.
    pub fn start(&self, arguments: &str) -> Running {
        self.start_in("", arguments)
    }

    pub fn start_in(&self, subfolder: &str, arguments: &str) -> Running {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = modstack(&self.path().join(subfolder), arguments);
        let child =
            command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Running { child, lines }
    }
}

pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    #[track_caller]
    pub fn line_with(&self, part: &str) -> String {
        let mut seen = String::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.contains(part) => return line,
                Ok(line) => seen += &(line + "\n"),
                Err(_) => panic!("`{part}` never came after:\n{seen}"),
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// What `print` gives in a script that must pass.
#[track_caller]
pub fn prints(script: &str) -> Vec<String> {
    let ran = Folder::new().run_with_input("run . --script - --quiet", script).exits(0);
    ran.stdout.lines().map(str::to_owned).collect()
}
