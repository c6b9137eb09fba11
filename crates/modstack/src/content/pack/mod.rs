//! A layer as one zip file: its content files and their imports, with its name in the archive's comment.

#[cfg(feature = "pack")]
mod reading;
#[cfg(feature = "pack")]
mod writing;

#[cfg(feature = "pack")]
pub(super) use reading::Pack;
#[cfg(not(feature = "pack"))]
pub(super) use unavailable::Pack;

#[cfg(feature = "pack")]
const COMMENT: &str = "modstack layer: ";

#[cfg(not(feature = "pack"))]
mod unavailable {
    pub enum Never {}

    pub struct Pack(Never);

    impl Pack {
        pub fn open(_bytes: &[u8]) -> Result<Pack, String> {
            Err("reading a pack needs modstack's `pack` feature".to_owned())
        }

        pub fn layer_name(&self) -> Option<String> {
            match self.0 {}
        }

        pub fn content_files(&self) -> Vec<String> {
            match self.0 {}
        }

        pub fn has(&self, _name: &str) -> bool {
            match self.0 {}
        }

        pub fn read(&mut self, _name: &str) -> Result<Vec<u8>, String> {
            match self.0 {}
        }

        pub fn excess(&self) -> Option<String> {
            match self.0 {}
        }
    }
}
