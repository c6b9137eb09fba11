
// For modstack_check_version.
#define MODSTACK_ABI_VERSION UINT32_C($ABI_VERSION)

// The entity that always exists, has every attribute, and passes its modifiers to all others.
static inline ModstackEntity modstack_global_entity(void) {
  ModstackEntity entity = {UINT64_C($GLOBAL_ENTITY)};
  return entity;
}

// The functions below are inline so that `size` is the one that the caller was compiled with.
#ifdef __cplusplus
#define MODSTACK_ZEROED {}
#else
#define MODSTACK_ZEROED {0}
#endif

// The default options.
static inline ModstackWorldOptions modstack_world_options(void) {
  ModstackWorldOptions options = MODSTACK_ZEROED;
  options.size = sizeof options;
  return options;
}

// The default extras.
static inline ModstackWorldExtras modstack_world_extras(void) {
  ModstackWorldExtras extras = MODSTACK_ZEROED;
  extras.size = sizeof extras;
  return extras;
}

// One stack of `effect` at level 1, with no source.
static inline ModstackApplication modstack_application(ModstackEffectId effect) {
  ModstackApplication application = MODSTACK_ZEROED;
  application.size = sizeof application;
  application.effect = effect;
  application.level.millionths = 1000000;
  application.stacks = 1;
  return application;
}

// A modifier that lasts until it is removed, and is inherited.
static inline ModstackModifier modstack_modifier(ModstackAttributeId attribute, ModstackOp op,
                                                 ModstackNum magnitude) {
  ModstackModifier modifier = MODSTACK_ZEROED;
  modifier.size = sizeof modifier;
  modifier.attribute = attribute;
  modifier.op = op;
  modifier.magnitude = magnitude;
  return modifier;
}

// A hit with no tags, source or target.
static inline ModstackHit modstack_hit(void) {
  ModstackHit hit = MODSTACK_ZEROED;
  hit.size = sizeof hit;
  return hit;
}

// A horizon in which no time passes.
static inline ModstackHorizon modstack_horizon(void) {
  ModstackHorizon horizon = MODSTACK_ZEROED;
  horizon.size = sizeof horizon;
  return horizon;
}

// The default options of an authority.
static inline ModstackAuthorityOptions modstack_authority_options(void) {
  ModstackAuthorityOptions options = MODSTACK_ZEROED;
  options.size = sizeof options;
  return options;
}

// A request for `entity`, with nothing else set.
static inline ModstackRequest modstack_request(ModstackRequestKind kind, ModstackEntity entity) {
  ModstackRequest request = MODSTACK_ZEROED;
  request.size = sizeof request;
  request.kind = kind;
  request.entity = entity;
  return request;
}

#undef MODSTACK_ZEROED
