//! Status codes, their messages, and the wall that panics stop at.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use modstack::ErrorKind;
use modstack_net::{NetError, Refusal};

use crate::{c_string, take_callback_failure};

/// How a call went. After any but `OK`, `modstack_last_error` says more. After any but that and
/// `CALLBACK_FAILED`, the outputs are untouched.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It was done.
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// A string is not UTF-8.
    BadUtf8 = 2,
    /// The caller was compiled for another version of the library, or a struct's `size` is wrong.
    Version = 3,
    /// The content cannot be read, or has errors.
    Content = 4,
    /// A native or a hook tried to use a world or to free an object, or `decide` to use an authority or free a world.
    InCallback = 5,
    /// A fault in modstack itself. A world that was being changed can then only be freed.
    Internal = 6,
    /// A callback called `modstack_callback_fail`, and the call carried on without it. Numbers and handles may have been
    /// written to the outputs, but nothing that needs freeing.
    CallbackFailed = 7,
    /// A handle names something that has ended or never was.
    Stale = 100,
    /// An id comes from rules with other names.
    ForeignId = 101,
    /// The rules have no such name.
    UnknownName = 102,
    /// An argument makes no sense, such as negative time or a roll out of range.
    Invalid = 103,
    /// The base follows a formula, so it cannot be set.
    Derived = 104,
    /// The effect needs a source and was given none.
    MissingSource = 105,
    /// The effect reads an arg that was not given.
    MissingArg = 106,
    /// The target is immune to one of the effect's tags.
    Immune = 107,
    /// `requires` is false, or `until` is true already.
    Requirement = 108,
    /// The effect's `chance` roll failed.
    Chance = 109,
    /// The duration came to 0 or less.
    NoDuration = 110,
    /// The instance is at its stack limit.
    Overflow = 111,
    /// A value would depend on itself, or an entity be its own ancestor.
    Cycle = 112,
    /// A fixed-capacity world is full, or one of the limits is reached.
    Capacity = 113,
    /// The item is equipped already.
    Equipped = 114,
    /// The item is not equipped.
    NotEquipped = 115,
    /// The entity changed its title less than `title_cooldown` ago.
    TooSoon = 116,
    /// The entity does not own the title or item.
    NotOwned = 117,
    /// The ability is cooling down.
    Cooldown = 118,
    /// The user cannot pay for the ability.
    Cost = 119,
    /// The content declares a native that has no registration.
    MissingNative = 120,
    /// Bytes are truncated, damaged or of a format that this version does not know.
    Corrupt = 121,
    /// Part of a save does not fit the rules, and dropping it was not allowed.
    Incompatible = 122,
    /// The ability needs a target, and was given none.
    MissingTarget = 123,
    /// The client does not control the entity.
    NotControlled = 200,
    /// The target is not relevant to the client, or has despawned.
    UnknownTarget = 201,
    /// The client has made too many requests.
    RateLimited = 202,
    /// The server's `decide` refused the request.
    Vetoed = 203,
    /// The client is not told of that.
    NotTold = 204,
    /// The two sides speak different versions of the protocol.
    OtherProtocol = 210,
    /// The two sides have different rules.
    OtherRules = 211,
    /// The packet is damaged or too long.
    BadPacket = 212,
    /// The client has sent more packets since the last send than any real one does.
    Flooding = 213,
    /// No client of that number is connected.
    UnknownClient = 214,
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Status {
        match kind {
            ErrorKind::Stale => Status::Stale,
            ErrorKind::ForeignId => Status::ForeignId,
            ErrorKind::UnknownName => Status::UnknownName,
            ErrorKind::Invalid => Status::Invalid,
            ErrorKind::Derived => Status::Derived,
            ErrorKind::MissingSource => Status::MissingSource,
            ErrorKind::MissingArg => Status::MissingArg,
            ErrorKind::Immune => Status::Immune,
            ErrorKind::Requirement => Status::Requirement,
            ErrorKind::Chance => Status::Chance,
            ErrorKind::NoDuration => Status::NoDuration,
            ErrorKind::Overflow => Status::Overflow,
            ErrorKind::Cycle => Status::Cycle,
            ErrorKind::Capacity => Status::Capacity,
            ErrorKind::Equipped => Status::Equipped,
            ErrorKind::NotEquipped => Status::NotEquipped,
            ErrorKind::TooSoon => Status::TooSoon,
            ErrorKind::NotOwned => Status::NotOwned,
            ErrorKind::Cooldown => Status::Cooldown,
            ErrorKind::Cost => Status::Cost,
            ErrorKind::MissingNative => Status::MissingNative,
            ErrorKind::Corrupt => Status::Corrupt,
            ErrorKind::Incompatible => Status::Incompatible,
            ErrorKind::MissingTarget => Status::MissingTarget,
            _ => Status::Internal,
        }
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Status {
        match refusal {
            Refusal::NotControlled => Status::NotControlled,
            Refusal::UnknownTarget => Status::UnknownTarget,
            Refusal::RateLimited => Status::RateLimited,
            Refusal::Vetoed(_) => Status::Vetoed,
            Refusal::Rules(kind) => kind.into(),
            _ => Status::Internal,
        }
    }
}

impl From<NetError> for Status {
    fn from(error: NetError) -> Status {
        match error {
            NetError::Version { .. } => Status::OtherProtocol,
            NetError::Rules { .. } => Status::OtherRules,
            NetError::Malformed | NetError::Oversized => Status::BadPacket,
            NetError::Flooding => Status::Flooding,
            NetError::UnknownClient => Status::UnknownClient,
            NetError::ContentTooLong => Status::Capacity,
            _ => Status::Internal,
        }
    }
}

/// Whether a `ModstackStatus` is the game's rules saying no, as with immunity or a cooldown, rather than a mistake.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_status_is_by_the_rules(status: u32) -> bool {
    ErrorKind::ALL.iter().any(|&kind| kind.is_by_the_rules() && Status::from(kind) as u32 == status)
}

/// Kept as data, so that a refusal in play allocates nothing unless its message is asked for.
pub(crate) enum Failure {
    Engine(modstack::Error),
    Net(NetError),
    Request(Refusal),
    /// A parameter's name, and what is wrong with it.
    Argument(Status, &'static str, &'static str),
    Text(Status, String),
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn null(name: &'static str) -> Failure {
        Failure::Argument(Status::NullPointer, name, "is null")
    }

    pub fn unknown(name: &'static str) -> Failure {
        Failure::Argument(Status::Invalid, name, "is none of its enum's values")
    }

    pub fn newer(name: &'static str) -> Failure {
        Failure::Argument(
            Status::Version,
            name,
            "sets a field that this version of the library does not know",
        )
    }

    fn status(&self) -> Status {
        match self {
            Failure::Engine(error) => error.kind().into(),
            Failure::Net(error) => (*error).into(),
            Failure::Request(refusal) => (*refusal).into(),
            Failure::Argument(status, ..) | Failure::Text(status, _) => *status,
        }
    }
}

impl From<modstack::Error> for Failure {
    fn from(error: modstack::Error) -> Failure {
        Failure::Engine(error)
    }
}

impl From<NetError> for Failure {
    fn from(error: NetError) -> Failure {
        Failure::Net(error)
    }
}

impl From<modstack::ContentError> for Failure {
    fn from(error: modstack::ContentError) -> Failure {
        Failure::Text(Status::Content, error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Engine(error) => error.fmt(f),
            Failure::Net(error) => error.fmt(f),
            Failure::Request(refusal) => refusal.fmt(f),
            Failure::Argument(_, name, problem) => write!(f, "`{name}` {problem}"),
            Failure::Text(_, message) => f.write_str(message),
        }
    }
}

thread_local! {
    /// The latest failure until it is asked for, and the message last asked for.
    static LAST: RefCell<(Option<Failure>, Option<CString>)> = const { RefCell::new((None, None)) };
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn guard(call: impl FnOnce() -> Result<()>) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(call));
    // A refusal may only follow from the callback's failure, so that comes first.
    let callbacks = take_callback_failure();
    match outcome.map(|result| callbacks.and(result)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(failure)) => record(failure),
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            record(Failure::Text(Status::Internal, format!("internal error: {}", cause.unwrap_or("a panic"))))
        }
    }
}

#[cold]
fn record(failure: Failure) -> Status {
    let status = failure.status();
    // A C++ destructor may call in after this thread's storage has gone. It still gets its status.
    _ = LAST.try_with(|last| last.borrow_mut().0 = Some(failure));
    status
}

/// The message of this thread's latest failure, or an empty string. It is valid until this thread next fails.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_last_error() -> *const c_char {
    let message = LAST.try_with(|last| {
        let (failure, message) = &mut *last.borrow_mut();
        if let Some(failure) = failure.take() {
            *message = Some(c_string(failure));
        }
        message.as_ref().map(|message| message.as_ptr())
    });
    message.ok().flatten().unwrap_or(c"".as_ptr())
}

/// The version of the ABI: the high 16 bits change when something breaks, the low ones when something is added.
pub const ABI_VERSION: u32 = 0x0001_0001;

/// Pass `MODSTACK_ABI_VERSION`. Fails unless the library has all that a caller compiled with that header needs.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_check_version(version: u32) -> Status {
    guard(|| {
        if version >> 16 == ABI_VERSION >> 16 && version <= ABI_VERSION {
            return Ok(());
        }
        let [wanted, found] = [version, ABI_VERSION].map(|it| format!("{}.{}", it >> 16, it & 0xffff));
        Err(Failure::Text(
            Status::Version,
            format!("the caller needs modstack's ABI {wanted}, and this library has {found}"),
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_error_has_the_status_of_its_name() {
        for &kind in ErrorKind::ALL {
            assert_eq!(format!("{:?}", Status::from(kind)), format!("{kind:?}"));
        }
    }
}
