//! Loading content, and going between names and ids.

use std::ffi::c_char;

use crate::*;

/// Content, checked and compiled. It never changes, so any thread may use it.
#[derive(Debug)]
pub struct Rules(pub(crate) modstack::Rules);

/// A file that the game has read itself.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ContentFile {
    /// Its path, with `/` between the parts. One that ends in `.toml` is content, a pack stands for its files,
    /// and others are there to be imported.
    pub name: *const c_char,
    /// Its bytes.
    pub bytes: *const u8,
    /// How many bytes there are.
    pub length: usize,
}

/// One layer of content: the base game, a DLC or a mod.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ContentLayer {
    /// The folder, file or pack to read. If there are `files`, it only names the layer, and may be null.
    pub path: *const c_char,
    /// Its files, or its pack, if the game has read them itself.
    pub files: *const ContentFile,
    /// How many files there are. With 0, `path` is read.
    pub file_count: usize,
}

unsafe fn with_files(
    mut content: modstack::Content,
    files: *const ContentFile,
    count: usize,
) -> Result<modstack::Content> {
    for file in array(files, count, "files")? {
        content = content.file(text(file.name, "name")?, array(file.bytes, file.length, "bytes")?);
    }
    Ok(content)
}

unsafe fn create(rules: *mut *mut Rules, compile: impl FnOnce() -> Result<modstack::Rules>) -> Status {
    guard(|| required(rules, "rules")?.set(boxed(Rules(compile()?))))
}

pub(crate) unsafe fn consulting(
    rules: *const Rules,
    call: impl FnOnce(&modstack::Rules) -> Result<()>,
) -> Status {
    guard(|| call(&object(rules, "rules")?.0))
}

unsafe fn find<I: modstack::Id, T: From<I>>(rules: *const Rules, name: *const c_char, id: *mut T) -> Status {
    consulting(rules, |rules| required(id, "id")?.set(rules.id::<I>(text(name, "name")?)?))
}

/// Evaluates `$body` with `$id` standing for the id type of a `Table`.
macro_rules! in_table {
    ($table:expr, $id:ident => $body:expr) => {
        in_table!($table, $id => $body;
            Attributes AttributeId, Tags TagId, Kinds KindId, Effects EffectId, Relations RelationId,
            Groups GroupId, Curves CurveId, Args ArgId, Slots SlotId, Items ItemId, Sets SetId, Titles TitleId,
            Abilities AbilityId, Affixes AffixId, AffixPools AffixPoolId)
    };
    ($table:expr, $id:ident => $body:expr; $($variant:ident $type:ident),*) => {
        match $table {
            $(table if table == Table::$variant as u32 => {
                type $id = modstack::$type;
                $body
            })*
            _ => Err(Failure::unknown("table")),
        }
    };
}

pub(crate) fn definition_as_topic(table: u32, bits: u64) -> Result<modstack::Topic> {
    in_table!(table, I => Ok(I::from_bits(bits).into()))
}

/// Reads and compiles a content file, a folder of them, or a pack. The error's message lists all that is wrong.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_load(path: *const c_char, rules: *mut *mut Rules) -> Status {
    create(rules, || Ok(modstack::Rules::load(text(path, "path")?)?))
}

/// Compiles content held in one string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_parse(toml: *const c_char, rules: *mut *mut Rules) -> Status {
    create(rules, || Ok(modstack::Rules::parse(text(toml, "toml")?)?))
}

/// Compiles files that are in memory, such as those from an engine's archive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_compile(
    files: *const ContentFile,
    file_count: usize,
    rules: *mut *mut Rules,
) -> Status {
    create(rules, || Ok(with_files(modstack::Content::new(), files, file_count)?.compile()?))
}

/// Compiles layers in order: the base game, and then DLC and mods.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_load_layers(
    layers: *const ContentLayer,
    layer_count: usize,
    rules: *mut *mut Rules,
) -> Status {
    create(rules, || {
        let mut content: Option<modstack::Content> = None;
        for layer in array(layers, layer_count, "layers")? {
            content = Some(match (content, layer.file_count) {
                (None, 0) => modstack::Content::read(text(layer.path, "path")?)?,
                (Some(earlier), 0) => earlier.read_layer(text(layer.path, "path")?)?,
                (earlier, count) => {
                    let mut next =
                        earlier.map(|earlier| earlier.layer(modstack::Content::new())).unwrap_or_default();
                    if !layer.path.is_null() {
                        next = next.root(text(layer.path, "path")?);
                    }
                    with_files(next, layer.files, count)?
                }
            });
        }
        Ok(content.ok_or(Failure::Argument(Status::Invalid, "layers", "is empty"))?.compile()?)
    })
}

/// The names of the layers, in order, one on each line. Free them with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_layers(rules: *const Rules, names: *mut *mut c_char) -> Status {
    consulting(rules, |rules| {
        required(names, "names")?.set(owned_string(rules.layers().collect::<Vec<_>>().join("\n")))
    })
}

/// Frees rules. Worlds made from them are not affected. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_free(rules: *mut Rules) -> Status {
    free(rules)
}

/// A hash of what the content says, equal on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_fingerprint(rules: *const Rules, fingerprint: *mut u64) -> Status {
    consulting(rules, |rules| required(fingerprint, "fingerprint")?.set(rules.fingerprint()))
}

/// Fails with `FOREIGN_ID` if constants generated under this hash of names are stale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_check_ids(rules: *const Rules, names_hash: u32) -> Status {
    consulting(rules, |rules| Ok(rules.check_ids(names_hash)?))
}

/// The attribute called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_attribute(
    rules: *const Rules,
    name: *const c_char,
    id: *mut AttributeId,
) -> Status {
    find::<modstack::AttributeId, _>(rules, name, id)
}

/// The tag called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_tag(
    rules: *const Rules,
    name: *const c_char,
    id: *mut TagId,
) -> Status {
    find::<modstack::TagId, _>(rules, name, id)
}

/// The kind called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_kind(
    rules: *const Rules,
    name: *const c_char,
    id: *mut KindId,
) -> Status {
    find::<modstack::KindId, _>(rules, name, id)
}

/// The effect called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_effect(
    rules: *const Rules,
    name: *const c_char,
    id: *mut EffectId,
) -> Status {
    find::<modstack::EffectId, _>(rules, name, id)
}

/// The relation called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_relation(
    rules: *const Rules,
    name: *const c_char,
    id: *mut RelationId,
) -> Status {
    find::<modstack::RelationId, _>(rules, name, id)
}

/// The group called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_group(
    rules: *const Rules,
    name: *const c_char,
    id: *mut GroupId,
) -> Status {
    find::<modstack::GroupId, _>(rules, name, id)
}

/// The curve called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_curve(
    rules: *const Rules,
    name: *const c_char,
    id: *mut CurveId,
) -> Status {
    find::<modstack::CurveId, _>(rules, name, id)
}

/// The arg called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_arg(
    rules: *const Rules,
    name: *const c_char,
    id: *mut ArgId,
) -> Status {
    find::<modstack::ArgId, _>(rules, name, id)
}

/// The slot called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_slot(
    rules: *const Rules,
    name: *const c_char,
    id: *mut SlotId,
) -> Status {
    find::<modstack::SlotId, _>(rules, name, id)
}

/// The item called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_item(
    rules: *const Rules,
    name: *const c_char,
    id: *mut ItemId,
) -> Status {
    find::<modstack::ItemId, _>(rules, name, id)
}

/// The set called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_set(
    rules: *const Rules,
    name: *const c_char,
    id: *mut SetId,
) -> Status {
    find::<modstack::SetId, _>(rules, name, id)
}

/// The title called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_title(
    rules: *const Rules,
    name: *const c_char,
    id: *mut TitleId,
) -> Status {
    find::<modstack::TitleId, _>(rules, name, id)
}

/// The ability called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_ability(
    rules: *const Rules,
    name: *const c_char,
    id: *mut AbilityId,
) -> Status {
    find::<modstack::AbilityId, _>(rules, name, id)
}

/// The affix called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_affix(
    rules: *const Rules,
    name: *const c_char,
    id: *mut AffixId,
) -> Status {
    find::<modstack::AffixId, _>(rules, name, id)
}

/// The pool of affixes called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_affix_pool(
    rules: *const Rules,
    name: *const c_char,
    id: *mut AffixPoolId,
) -> Status {
    find::<modstack::AffixPoolId, _>(rules, name, id)
}

/// Lists the bits of every id of a `ModstackTable`, in the order of their names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_ids(
    rules: *const Rules,
    table: u32,
    bits: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> Status {
    consulting(rules, |rules| in_table!(table, I => fill(bits, capacity, count, rules.ids().map(I::to_bits))))
}

/// The name in content of an id of a `ModstackTable`. Free it with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_name(
    rules: *const Rules,
    table: u32,
    bits: u64,
    name: *mut *mut c_char,
) -> Status {
    consulting(rules, |rules| {
        required(name, "name")?.set(owned_string(in_table!(table, I => Ok(rules.name(I::from_bits(bits))?))?))
    })
}

/// An id's `name` key, or else its name in content. Free it with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_display_name(
    rules: *const Rules,
    table: u32,
    bits: u64,
    name: *mut *mut c_char,
) -> Status {
    consulting(rules, |rules| {
        required(name, "name")?
            .set(owned_string(in_table!(table, I => Ok(rules.display_name(I::from_bits(bits))?))?))
    })
}

/// The name of the layer that defines an id. Free it with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_layer_of(
    rules: *const Rules,
    table: u32,
    bits: u64,
    name: *mut *mut c_char,
) -> Status {
    consulting(rules, |rules| {
        required(name, "name")?
            .set(owned_string(in_table!(table, I => Ok(rules.layer_of(I::from_bits(bits))?))?))
    })
}

/// The tooltip of an effect, an item, an affix, a set, a title or an ability. Free it with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_tooltip(
    rules: *const Rules,
    table: u32,
    bits: u64,
    text: *mut *mut c_char,
) -> Status {
    consulting(rules, |rules| {
        let tooltip = match table {
            _ if table == Table::Effects as u32 => rules.effect_tooltip(EffectId { bits }.get())?,
            _ if table == Table::Items as u32 => rules.item_tooltip(ItemId { bits }.get())?,
            _ if table == Table::Affixes as u32 => rules.affix_tooltip(AffixId { bits }.get())?,
            _ if table == Table::Sets as u32 => rules.item_set_tooltip(SetId { bits }.get())?,
            _ if table == Table::Titles as u32 => rules.title_tooltip(TitleId { bits }.get())?,
            _ if table == Table::Abilities as u32 => rules.ability_tooltip(AbilityId { bits }.get())?,
            _ => return Err(Failure::Argument(Status::Invalid, "table", "has no tooltips")),
        };
        required(text, "text")?.set(owned_string(tooltip))
    })
}

/// Whether `tag` is `ancestor` or lies beneath it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_tag_is_within(
    rules: *const Rules,
    tag: TagId,
    ancestor: TagId,
    is_within: *mut bool,
) -> Status {
    consulting(rules, |rules| {
        required(is_within, "is_within")?.set(rules.tag_is_within(tag.get(), ancestor.get())?)
    })
}

/// The value of a curve at `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_curve_at(
    rules: *const Rules,
    curve: CurveId,
    x: Num,
    y: *mut Num,
) -> Status {
    consulting(rules, |rules| required(y, "y")?.set(rules.curve_at(curve.get(), x.into())?))
}

/// The slot in which an item is worn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_slot_of(
    rules: *const Rules,
    item: ItemId,
    slot: *mut SlotId,
) -> Status {
    consulting(rules, |rules| required(slot, "slot")?.set(rules.slot_of(item.get())?))
}
