// Mistakes come back as statuses, and all that is handed over can be handed back.
#include <string.h>

#include "check.h"

static const char CONTENT[] =
    "attributes = { Attack = 10, Armor = 0 }\n"
    "effects.Potion = { duration = 5, modifiers = [{ attribute = 'Attack', percent = 50 }] }\n"
    "tags = ['Turn']\n"
    "effects.Debt = { duration = 5, clock = 'Turn', vars = { Owed = 7 } }\n"
    "effects.Blunder = { modifiers = [{ attribute = 'Attack', add = '1 / Armor' }] }\n";

static ModstackRules *rules;
static ModstackWorld *world;
static ModstackEntity hero;
static ModstackAttributeId attack;
static ModstackEffectId potion;

static void set_up(void) {
  OK(modstack_rules_parse(CONTENT, &rules));
  OK(modstack_world_new(rules, NULL, &world));
  OK(modstack_world_spawn(world, (ModstackKindId){0}, NULL, 0, &hero));
  OK(modstack_rules_attribute(rules, "Attack", &attack));
  OK(modstack_rules_effect(rules, "Potion", &potion));
}

static uint64_t hash(void) {
  uint64_t hash;
  OK(modstack_world_state_hash(world, &hash));
  return hash;
}

static void drink(void) {
  ModstackApplication application = modstack_application(potion);
  OK(modstack_world_apply(world, &application, hero, NULL));
}

static ModstackEvent next_event(void) {
  ModstackEvent event;
  OK(modstack_world_next_event(world, &event));
  return event;
}

static bool said(const char *words) { return strstr(modstack_last_error(), words) != NULL; }

static void raisings_move_clocks(void) {
  ModstackEffectId debt;
  ModstackTagId turn;
  ModstackEffectHandle handle;
  ModstackNum owed;
  OK(modstack_rules_effect(rules, "Debt", &debt));
  OK(modstack_rules_tag(rules, "Turn", &turn));
  ModstackApplication application = modstack_application(debt);
  OK(modstack_world_apply(world, &application, hero, &handle));
  OK(modstack_world_set_remaining(world, handle, NUM(1)));
  OK(modstack_world_variable(world, handle, "Owed", &owed));
  ModstackNum seven = NUM(7);
  CHECK(memcmp(&owed, &seven, sizeof owed) == 0);
  FAILS(UNKNOWN_NAME, modstack_world_variable(world, handle, "Owing", &owed));
  OK(modstack_world_raise(world, hero, turn, (ModstackEntity){0}));
  FAILS(STALE, modstack_world_variable(world, handle, "Owed", &owed));
}

static void mistakes_change_nothing(void) {
  uint64_t before = hash();
  ModstackNum value = NUM(-1);
  ModstackRules *other = NULL;
  ModstackEntity entity;
  FAILS(NULL_POINTER, modstack_world_value(NULL, hero, attack, &value));
  FAILS(NULL_POINTER, modstack_world_spawn(world, (ModstackKindId){0}, NULL, 0, NULL));
  CHECK(said("`entity` is null"));
  FAILS(NULL_POINTER, modstack_world_spawn(world, (ModstackKindId){0}, NULL, 1, &entity));
  FAILS(NULL_POINTER, modstack_world_apply(world, NULL, hero, NULL));
  FAILS(NULL_POINTER, modstack_world_restore(world, NULL));
  FAILS(NULL_POINTER, modstack_rules_attribute(rules, NULL, &attack));
  FAILS(INVALID, modstack_world_values(world, &hero, (size_t)-1, attack, &value));
  FAILS(BAD_UTF8, modstack_rules_attribute(rules, "\xff", &attack));
  FAILS(UNKNOWN_NAME, modstack_rules_attribute(rules, "Atack", &attack));
  CHECK(said("did you mean `Attack`"));
  FAILS(FOREIGN_ID, modstack_world_value(world, hero, (ModstackAttributeId){0}, &value));
  FAILS(STALE, modstack_world_value(world, (ModstackEntity){0}, attack, &value));
  FAILS(INVALID, modstack_world_advance(world, NUM(-1)));
  ModstackModifier modifier = modstack_modifier(attack, 77, NUM(1));
  FAILS(INVALID, modstack_world_add_modifier(world, hero, &modifier, NULL));
  FAILS(CONTENT, modstack_rules_parse("attributes = { A = { base = 'B' } }", &other));
  CHECK(said("content.toml:1"));
  FAILS(CONTENT, modstack_rules_load("no/such/folder", &other));
  FAILS(CORRUPT, modstack_world_load(world, (const uint8_t *)"junk", 4, MODSTACK_MISFITS_REFUSE, NULL));
  FAILS(INVALID, modstack_num_parse("1,5", &value));
  CHECK(other == NULL && hash() == before);
  IS(value, -1);

  CHECK(modstack_status_is_by_the_rules(MODSTACK_STATUS_IMMUNE) && !modstack_status_is_by_the_rules(MODSTACK_STATUS_STALE));
  ModstackHit hit = modstack_hit();
  OK(modstack_world_value_for_hit(world, hero, attack, &hit, &value));
  IS(value, 10);
  FAILS(NULL_POINTER, modstack_world_value_for_hit(world, hero, attack, NULL, &value));

  OK(modstack_world_despawn(world, hero));
  FAILS(STALE, modstack_world_value(world, hero, attack, &value));
  OK(modstack_world_value(world, modstack_global_entity(), attack, &value));
  OK(modstack_world_free(NULL));
}

static void other_versions_are_told_apart(void) {
  FAILS(VERSION, modstack_check_version(MODSTACK_ABI_VERSION + 1));
  FAILS(VERSION, modstack_check_version(MODSTACK_ABI_VERSION + 0x10000));
  struct {
    ModstackApplication known;
    uint64_t added_later;
  } newer = {modstack_application(potion), 0};
  newer.known.size = sizeof newer;
  OK(modstack_world_apply(world, &newer.known, hero, NULL));
  newer.added_later = 1;
  FAILS(VERSION, modstack_world_apply(world, &newer.known, hero, NULL));
  newer.known.size = 0;
  FAILS(VERSION, modstack_world_apply(world, &newer.known, hero, NULL));
}

static void lists_and_events_tell_the_story(void) {
  OK(modstack_world_watch(world, hero, attack));
  drink();
  drink();
  size_t count;
  ModstackActiveEffect first;
  OK(modstack_world_effects(world, hero, NULL, 0, &count));
  CHECK(count == 2);
  OK(modstack_world_effects(world, hero, &first, 1, &count));
  CHECK(count == 2 && first.effect.bits == potion.bits && first.expires && first.source.bits == 0);
  IS(first.remaining, 5);

  ModstackExplanation *explanation;
  OK(modstack_world_explain(world, hero, attack, &explanation));
  CHECK(explanation->line_count == 2 && strcmp(explanation->lines[1].label, "Potion") == 0);
  CHECK(explanation->lines[1].kind == MODSTACK_LINE_KIND_MULTIPLY_ADDITIVE);
  IS(explanation->lines[1].change, 5);
  IS(explanation->value, 20);
  OK(modstack_explanation_free(explanation));

  OK(modstack_world_advance(world, NUM(5)));
  ModstackApplication blunder = modstack_application(potion);
  OK(modstack_rules_effect(rules, "Blunder", &blunder.effect));
  OK(modstack_world_apply(world, &blunder, hero, NULL));
  int expired = 0, faults = 0;
  int64_t peak = 0;
  for (ModstackEvent event; (event = next_event()).kind != MODSTACK_EVENT_KIND_NONE;) {
    expired += event.kind == MODSTACK_EVENT_KIND_EFFECT_ENDED && event.reason == MODSTACK_END_REASON_EXPIRED;
    faults += event.kind == MODSTACK_EVENT_KIND_FAULT && strstr(event.message, "1 / Armor");
    if (event.kind == MODSTACK_EVENT_KIND_VALUE_CHANGED && event.after.millionths > peak) peak = event.after.millionths;
  }
  CHECK(expired == 2 && faults == 1 && peak == NUM(20).millionths);

  char *text;
  OK(modstack_rules_tooltip(rules, MODSTACK_TABLE_EFFECTS, potion.bits, &text));
  CHECK(strstr(text, "50%"));
  modstack_string_free(text);
  FAILS(INVALID, modstack_rules_name(rules, 99, potion.bits, &text));
}

static void snapshots_and_saves_go_back(void) {
  drink();
  uint64_t before = hash();
  ModstackSnapshot *snapshot;
  uint8_t *save;
  size_t length;
  OK(modstack_snapshot_new(&snapshot));
  OK(modstack_world_snapshot(world, snapshot));
  OK(modstack_world_save(world, &save, &length));

  drink();
  CHECK(hash() != before && next_event().kind == MODSTACK_EVENT_KIND_EFFECT_APPLIED);
  OK(modstack_world_restore(world, snapshot));
  CHECK(hash() == before && next_event().kind == MODSTACK_EVENT_KIND_NONE);
  drink();
  OK(modstack_world_load(world, save, length, MODSTACK_MISFITS_REFUSE, NULL));
  CHECK(hash() == before);
  modstack_bytes_free(save, length);
  OK(modstack_snapshot_free(snapshot));

  const char smaller[] = "attributes = { Attack = 10 }";
  ModstackContentFile file = {"smaller.toml", (const uint8_t *)smaller, sizeof smaller - 1};
  ModstackRules *other;
  char *dropped;
  OK(modstack_rules_compile(&file, 1, &other));
  FAILS(INCOMPATIBLE, modstack_world_reload(world, other, MODSTACK_MISFITS_REFUSE, &dropped));
  OK(modstack_world_reload(world, other, MODSTACK_MISFITS_DROP, &dropped));
  CHECK(strstr(dropped, "Potion") && next_event().ids_changed);
  modstack_string_free(dropped);
  OK(modstack_rules_free(other));

  const char patch[] = "patch.attributes.Attack = { times = 2 }";
  ModstackContentFile changes = {"smaller.toml", (const uint8_t *)patch, sizeof patch - 1};
  ModstackContentLayer layers[] = {{NULL, &file, 1}, {"mods/hard", &changes, 1}};
  char *names;
  FAILS(INVALID, modstack_rules_load_layers(layers, 0, &other));
  OK(modstack_rules_load_layers(layers, 2, &other));
  OK(modstack_rules_layers(other, &names));
  CHECK(strcmp(names, "base\nhard") == 0);
  modstack_string_free(names);
  OK(modstack_rules_free(other));
}

static void meddle(void *user_data, const ModstackNativeInputs *inputs, ModstackNum *result) {
  ModstackWorld *own = *(ModstackWorld **)user_data;
  FAILS(IN_CALLBACK, modstack_world_advance(own, NUM(1)));
  FAILS(IN_CALLBACK, modstack_world_free(own));
  *result = inputs->reads[0];
}

static void a_native_cannot_use_the_world(void) {
  ModstackRules *with_native;
  OK(modstack_rules_parse("attributes = { A = 4 }\n"
                          "calculations.Same = { native = true, reads = ['A'] }\n"
                          "effects.Double = { modifiers = [{ attribute = 'A', add = 'calc(Same)' }] }",
                          &with_native));
  ModstackWorld *own;
  FAILS(MISSING_NATIVE, modstack_world_new(with_native, NULL, &own));
  ModstackNative native = {.name = "Same", .user_data = &own};
  ModstackWorldOptions options = modstack_world_options();
  options.natives = &native;
  options.native_count = 1;
  FAILS(INVALID, modstack_world_new(with_native, &options, &own));
  native.calculation = meddle;
  OK(modstack_world_new(with_native, &options, &own));

  ModstackApplication application = modstack_application(potion);
  ModstackAttributeId a;
  ModstackNum value;
  OK(modstack_rules_effect(with_native, "Double", &application.effect));
  OK(modstack_rules_attribute(with_native, "A", &a));
  OK(modstack_world_apply(own, &application, modstack_global_entity(), NULL));
  OK(modstack_world_value(own, modstack_global_entity(), a, &value));
  IS(value, 8);
  OK(modstack_world_free(own));
  OK(modstack_rules_free(with_native));
}

// Programs already built depend on these. An option struct may grow; no other may change.
_Static_assert(sizeof(void *) != 8 || (sizeof(ModstackWorldOptions) == 64 && sizeof(ModstackApplication) == 88 &&
                                       sizeof(ModstackModifier) == 72 && sizeof(ModstackEvent) == 232 &&
                                       sizeof(ModstackActiveEffect) == 96 && sizeof(ModstackItemCopy) == 48 &&
                                       sizeof(ModstackExplanationLine) == 88 && sizeof(ModstackHit) == 48 &&
                                       sizeof(ModstackNative) == 48 && sizeof(ModstackValueChange) == 32),
               "the layout of a struct has changed");

int main(void) {
  void (*const tests[])(void) = {mistakes_change_nothing, other_versions_are_told_apart,
                                 lists_and_events_tell_the_story, snapshots_and_saves_go_back,
                                 a_native_cannot_use_the_world, raisings_move_clocks};
  for (size_t at = 0; at < sizeof tests / sizeof *tests; at++) {
    set_up();
    tests[at]();
    OK(modstack_world_free(world));
    OK(modstack_rules_free(rules));
  }
  return 0;
}
