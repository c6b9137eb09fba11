// The fight of tests/bindings/fight.rs, which must print the same transcript. Run it in the repository's root.
#include <inttypes.h>

#include "check.h"
#include "ids.h"

static int log_events(ModstackWorld *world) {
  for (int count = 0;; count++) {
    ModstackEvent event;
    OK(modstack_world_next_event(world, &event));
    if (event.kind == MODSTACK_EVENT_KIND_NONE) return count;
    if (event.kind == MODSTACK_EVENT_KIND_AMOUNT_PASSED)
      printf("passed %" PRIu64 " %" PRId64 " %" PRIu64 "\n", event.entity.bits, event.amount.millionths,
             event.context);
    if (event.kind == MODSTACK_EVENT_KIND_CUE_FIRED)
      printf("cue %" PRIu64 " %" PRId64 "\n", event.tag.bits, event.amount.millionths);
  }
}

static void finish(ModstackWorld *world, ModstackRules *rules) {
  uint64_t hash;
  OK(modstack_world_state_hash(world, &hash));
  printf("hash %016" PRIx64 "\n", hash);
  OK(modstack_rules_free(rules));
  OK(modstack_world_free(world));
}

static void brawl(void) {
  ModstackRules *rules;
  OK(modstack_rules_load("games/arpg", &rules));
  OK(modstack_ids_check(rules));
  ModstackWorldOptions options = modstack_world_options();
  options.seed = 42;
  options.max_entities = 8;
  ModstackWorld *world;
  OK(modstack_world_new(rules, &options, &world));

  ModstackEntity knight, witch, ogre, band;
  ModstackBase level = {MODSTACK_ID_ATTRIBUTE_LEVEL, NUM(3)};
  OK(modstack_world_spawn(world, MODSTACK_ID_KIND_WARRIOR, &level, 1, &knight));
  OK(modstack_world_spawn(world, MODSTACK_ID_KIND_MAGE, NULL, 0, &witch));
  OK(modstack_world_spawn(world, MODSTACK_ID_KIND_OGRE, NULL, 0, &ogre));
  OK(modstack_world_spawn(world, MODSTACK_ID_KIND_WARBAND, NULL, 0, &band));

  OK(modstack_world_link(world, knight, MODSTACK_ID_RELATION_PARTY, band));
  ModstackApplication aura = modstack_application(MODSTACK_ID_EFFECT_DEVOTION_AURA);
  aura.source = knight;
  OK(modstack_world_apply(world, &aura, band, NULL));
  ModstackItemHandle sword;
  OK(modstack_world_roll_item(world, MODSTACK_ID_ITEM_KNIGHT_LONGSWORD, knight, &sword));
  OK(modstack_world_equip(world, sword, NULL));
  OK(modstack_world_unlock_title(world, knight, MODSTACK_ID_TITLE_OGRE_HUNTER));
  OK(modstack_world_choose_title(world, knight, MODSTACK_ID_TITLE_OGRE_HUNTER));
  ModstackModifier blessing = modstack_modifier(MODSTACK_ID_ATTRIBUTE_ARMOR, MODSTACK_OP_ADD, modstack_num_from_double(12.5));
  blessing.expires = 1;
  blessing.duration = NUM(3);
  blessing.origin = (ModstackOrigin){MODSTACK_ID_TAG_BUFF, 7};
  OK(modstack_world_add_modifier(world, knight, &blessing, NULL));
  ModstackApplication cast = modstack_application(MODSTACK_ID_EFFECT_FIREBALL_HIT);
  cast.source = witch;
  cast.level = NUM(2);
  cast.context = 9;
  ModstackPreparedHandle fireball;
  OK(modstack_world_prepare(world, &cast, &fireball));
  ModstackExplanation *explanation;
  OK(modstack_world_explain(world, knight, MODSTACK_ID_ATTRIBUTE_ARMOR, &explanation));
  puts(explanation->text);
  OK(modstack_explanation_free(explanation));

  for (int round = 0; round < 12; round++) {
    int struck = modstack_world_use_ability(world, knight, MODSTACK_ID_ABILITY_SLASH, ogre) == MODSTACK_STATUS_OK;
    int answered = modstack_world_use_ability(world, ogre, MODSTACK_ID_ABILITY_SLASH, knight) == MODSTACK_STATUS_OK;
    if (round == 2) {
      OK(modstack_world_launch(world, fireball, ogre, NULL));
      OK(modstack_world_release(world, fireball));
    }
    OK(modstack_world_advance(world, modstack_num_from_double(0.5)));
    int events = log_events(world);
    ModstackEntity both[] = {knight, ogre};
    ModstackNum health[2];
    OK(modstack_world_values(world, both, 2, MODSTACK_ID_ATTRIBUTE_HEALTH, health));
    printf("round %d %d %d %" PRId64 " %" PRId64 "\n", struck, answered, events, health[0].millionths,
           health[1].millionths);
  }
  finish(world, rules);
}

typedef struct {
  ModstackAttributeId health;
  ModstackArgId force;
  ModstackEffectId splinter;
  ModstackTagId fire, crit;
} Ids;

static void ballistics(void *user_data, const ModstackNativeInputs *inputs, ModstackNum *result) {
  CHECK(user_data == NULL && inputs->read_count == 2 && inputs->stacks == 1);
  *result = modstack_num_div(modstack_num_mul(inputs->reads[0], inputs->level), inputs->reads[1]);
}

static void ricochet(void *user_data, const ModstackNativeInputs *inputs, ModstackNativeOutputs *outputs) {
  const Ids *ids = user_data;
  ModstackNum draw, force = NUM(0);
  bool is_fire, is_crit = false;
  OK(modstack_outputs_random(outputs, &draw));
  modstack_inputs_arg(inputs, ids->force, &force);
  ModstackNum damage = modstack_num_add(modstack_num_mul(inputs->reads[0], draw), force);
  OK(modstack_outputs_write(outputs, MODSTACK_EFFECT_SIDE_TARGET, ids->health, MODSTACK_OP_ADD,
                            modstack_num_sub(NUM(0), damage)));
  OK(modstack_inputs_has_tag(inputs, ids->fire, &is_fire));
  if (is_fire) OK(modstack_outputs_chance(outputs, modstack_num_from_double(0.5), &is_crit));
  if (is_crit) {
    ModstackArgValue arg = {ids->force, damage};
    OK(modstack_outputs_cue(outputs, ids->crit, damage));
    OK(modstack_outputs_apply(outputs, ids->splinter, MODSTACK_EFFECT_SIDE_SOURCE, &arg, 1));
  }
}

static void shootout(void) {
  ModstackRules *rules;
  OK(modstack_rules_load("crates/modstack-ffi/tests/natives.toml", &rules));
  FAILS(FOREIGN_ID, modstack_ids_check(rules));
  Ids ids;
  ModstackEffectId shot_id, volley_id;
  OK(modstack_rules_attribute(rules, "Health", &ids.health));
  OK(modstack_rules_arg(rules, "Force", &ids.force));
  OK(modstack_rules_tag(rules, "Element.Fire", &ids.fire));
  OK(modstack_rules_tag(rules, "Cue.Crit", &ids.crit));
  OK(modstack_rules_effect(rules, "Splinter", &ids.splinter));
  OK(modstack_rules_effect(rules, "Shot", &shot_id));
  OK(modstack_rules_effect(rules, "Volley", &volley_id));

  ModstackNative natives[] = {{.name = "Ballistics", .calculation = ballistics},
                              {.name = "Ricochet", .execution = ricochet, .user_data = &ids}};
  ModstackWorldOptions options = modstack_world_options();
  options.seed = 5;
  options.natives = natives;
  options.native_count = 2;
  ModstackWorld *world;
  OK(modstack_world_new(rules, &options, &world));
  ModstackEntity archer, dummy;
  OK(modstack_world_spawn(world, (ModstackKindId){0}, NULL, 0, &archer));
  OK(modstack_world_spawn(world, (ModstackKindId){0}, NULL, 0, &dummy));

  ModstackApplication shot = modstack_application(shot_id), volley = modstack_application(volley_id);
  shot.source = volley.source = archer;
  shot.level = NUM(2);
  OK(modstack_world_apply(world, &shot, dummy, NULL));
  OK(modstack_world_apply(world, &volley, dummy, NULL));
  ModstackArgValue force = {ids.force, NUM(3)};
  volley.args = &force;
  volley.tags = &ids.fire;
  volley.arg_count = volley.tag_count = 1;
  for (int count = 0; count < 8; count++) OK(modstack_world_apply(world, &volley, dummy, NULL));
  log_events(world);
  finish(world, rules);
}

int main(void) {
  OK(modstack_check_version(MODSTACK_ABI_VERSION));
  brawl();
  shootout();
  return 0;
}
