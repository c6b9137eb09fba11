// Natives and hooks that do their work, and that fail. The level of an effect tells them which.
#include <string.h>

#include "check.h"

static const char CONTENT[] =
    "attributes = { Health = 100, Scars = 0, Power = 0, Twice = '2 * Health' }\n"
    "calculations.Size = { native = true, reads = ['Scars'] }\n"
    "executions.Strike = { native = true }\n"
    "effects.Sized.modifiers = [{ attribute = 'Power', add = '1 + calc(Size)' }]\n"
    "effects.Aura = { duration = 9, modifiers = [{ attribute = 'Power', add = 'calc(Size)' }] }\n"
    "effects.Struck.execution = 'Strike'\n"
    "effects.Echo.modifiers = [{ attribute = 'Power', add = 'arg(By)' }]\n"
    "effects.Cut.modifiers = [{ attribute = 'Health', add = '-level' }]\n";

enum { WORKS = 1, FAILS_NOW = 2, FAILS_AFTER = 3, VETOED = 4, TOO_MUCH = 5 };

static ModstackRules *rules;
static ModstackWorld *world;
static ModstackEntity hero;
static ModstackAttributeId health, scars, power, twice;

static bool is(ModstackNum number, int whole) { return number.millionths == NUM(whole).millionths; }

static ModstackEffectId effect(const char *name) {
  ModstackEffectId id;
  OK(modstack_rules_effect(rules, name, &id));
  return id;
}

static void size(void *user_data, const ModstackNativeInputs *inputs, ModstackNum *result) {
  (void)user_data;
  *result = NUM(10);
  if (is(inputs->level, FAILS_NOW)) {
    OK(modstack_callback_fail("no table"));
    OK(modstack_callback_fail("a later reason"));
  }
  if (is(inputs->level, FAILS_AFTER)) OK(modstack_callback_fail(NULL));
}

static void strike(void *user_data, const ModstackNativeInputs *inputs, ModstackNativeOutputs *outputs) {
  (void)user_data;
  ModstackArgValue by;
  OK(modstack_rules_arg(rules, "By", &by.arg));
  for (int count = is(inputs->level, TOO_MUCH) ? 1000 : 1; count > 0; count--)
    OK(modstack_outputs_write(outputs, MODSTACK_EFFECT_SIDE_TARGET, scars, MODSTACK_OP_ADD, NUM(1)));
  for (int amount = 20; amount <= 300; amount += 280) {
    by.value = NUM(amount);
    OK(modstack_outputs_apply(outputs, effect("Echo"), MODSTACK_EFFECT_SIDE_TARGET, &by, 1));
  }
  if (is(inputs->level, FAILS_NOW)) OK(modstack_callback_fail("caf\xe9"));
}

static bool before(void *user_data, const ModstackAttributeWrite *write, ModstackNum *magnitude) {
  CHECK(user_data == &hero && write->entity.bits == hero.bits && write->op == MODSTACK_OP_ADD);
  FAILS(IN_CALLBACK, modstack_world_advance(world, NUM(1)));
  if (is(write->magnitude, -WORKS)) *magnitude = NUM(-10);
  if (is(write->magnitude, -FAILS_NOW)) OK(modstack_callback_fail("too early"));
  return !is(write->magnitude, -VETOED);
}

static void after(void *user_data, const ModstackAttributeWrite *write, ModstackNum result, ModstackAfterWrite *entity) {
  (void)user_data;
  ModstackNum doubled;
  OK(modstack_after_value(entity, twice, &doubled));
  CHECK(doubled.millionths == 2 * result.millionths && result.millionths == write->before.millionths + write->magnitude.millionths);
  OK(modstack_after_write(entity, is(write->magnitude, -TOO_MUCH) ? twice : scars, MODSTACK_OP_ADD, NUM(1)));
  if (is(write->magnitude, -FAILS_AFTER)) OK(modstack_callback_fail("too late"));
}

static ModstackStatus make_world(ModstackHook hook) {
  ModstackNative natives[] = {{.name = "Size", .calculation = size}, {.name = "Strike", .execution = strike}};
  ModstackWorldOptions options = modstack_world_options();
  options.natives = natives;
  options.native_count = 2;
  ModstackWorldExtras extras = modstack_world_extras();
  extras.hooks = &hook;
  extras.hook_count = 1;
  return modstack_world_new_with(rules, &options, &extras, &world);
}

static ModstackStatus apply(const char *name, int level) {
  ModstackApplication application = modstack_application(effect(name));
  application.level = NUM(level);
  return modstack_world_apply(world, &application, hero, NULL);
}

static bool has(ModstackAttributeId attribute, int whole) {
  ModstackNum value;
  OK(modstack_world_value(world, hero, attribute, &value));
  return is(value, whole);
}

static bool says(const char *message) { return strcmp(modstack_last_error(), message) == 0; }

static void a_failed_calculation_counts_as_0(void) {
  FAILS(CALLBACK_FAILED, apply("Sized", FAILS_NOW));
  CHECK(says("the native `Size` failed: no table") && has(power, 1));
  FAILS(CALLBACK_FAILED, apply("Sized", FAILS_AFTER));
  CHECK(says("the native `Size` failed: it gave no reason"));
  OK(apply("Sized", WORKS));
  CHECK(has(power, 13));
}

static void a_failed_call_hands_over_nothing_to_free(void) {
  ModstackApplication aura = modstack_application(effect("Aura"));
  ModstackTopic topic = {.size = sizeof topic, .application = &aura, .on = hero};
  ModstackDescription *description = NULL;
  aura.level = NUM(FAILS_NOW);
  FAILS(CALLBACK_FAILED, modstack_world_describe(world, &topic, NULL, &description));
  CHECK(description == NULL);
  aura.level = NUM(WORKS);
  OK(modstack_world_describe(world, &topic, NULL, &description));
  CHECK(strstr(description->text, "+10 Power"));
  OK(modstack_description_free(description));
}

static void a_failed_execution_does_nothing(void) {
  FAILS(CALLBACK_FAILED, apply("Struck", FAILS_NOW));
  CHECK(says("the native `Strike` failed: caf\xef\xbf\xbd") && has(scars, 0) && has(power, 0));
  OK(apply("Struck", WORKS));
  CHECK(has(scars, 1) && has(power, 320));
}

static void outputs_past_the_limit_are_a_fault(void) {
  OK(apply("Struck", TOO_MUCH));
  CHECK(has(scars, 64) && has(power, 0));
  ModstackEvent event;
  do {
    OK(modstack_world_next_event(world, &event));
    CHECK(event.kind != MODSTACK_EVENT_KIND_NONE);
  } while (event.kind != MODSTACK_EVENT_KIND_FAULT);
}

static void hooks_adjust_veto_and_write(void) {
  OK(apply("Cut", WORKS));
  OK(apply("Cut", VETOED));
  CHECK(has(health, 90) && has(scars, 1));
}

static void a_failed_hook_writes_nothing(void) {
  FAILS(CALLBACK_FAILED, apply("Cut", FAILS_NOW));
  CHECK(says("a hook on `Health` failed: too early") && has(health, 100));
  FAILS(CALLBACK_FAILED, apply("Cut", FAILS_AFTER));
  CHECK(says("a hook on `Health` failed: too late") && has(health, 97) && has(scars, 0));
  FAILS(CALLBACK_FAILED, apply("Cut", TOO_MUCH));
  CHECK(strstr(modstack_last_error(), "follows a formula"));
}

static void mistakes_are_refused(void) {
  FAILS(INVALID, modstack_callback_fail("outside any callback"));
  OK(apply("Sized", WORKS));
  FAILS(INVALID, make_world((ModstackHook){.attribute = health}));
  FAILS(FOREIGN_ID, make_world((ModstackHook){.before = before}));
  FAILS(VERSION, make_world((ModstackHook){.attribute = health, .before = before, .reserved = {1}}));
}

int main(void) {
  void (*const tests[])(void) = {a_failed_calculation_counts_as_0, a_failed_call_hands_over_nothing_to_free,
                                 a_failed_execution_does_nothing,  outputs_past_the_limit_are_a_fault,
                                 hooks_adjust_veto_and_write,      a_failed_hook_writes_nothing,
                                 mistakes_are_refused};
  OK(modstack_rules_parse(CONTENT, &rules));
  OK(modstack_rules_attribute(rules, "Health", &health));
  OK(modstack_rules_attribute(rules, "Scars", &scars));
  OK(modstack_rules_attribute(rules, "Power", &power));
  OK(modstack_rules_attribute(rules, "Twice", &twice));
  for (size_t at = 0; at < sizeof tests / sizeof *tests; at++) {
    OK(make_world((ModstackHook){.attribute = health, .before = before, .after = after, .user_data = &hero}));
    OK(modstack_world_spawn(world, (ModstackKindId){0}, NULL, 0, &hero));
    tests[at]();
    OK(modstack_world_free(world));
  }
  OK(modstack_rules_free(rules));
  return 0;
}
