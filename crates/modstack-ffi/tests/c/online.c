// A server and a client, with a `decide` that uses the world and tries what it must not.
#include <string.h>

#include "check.h"
#include "modstack.h"

typedef struct {
  ModstackWorld *world;
  ModstackAuthority *authority;
  ModstackAttributeId health;
  int failures;
} Server;

static uint32_t decide(void *user_data, uint64_t client, const ModstackRequest *request, ModstackDecision *decision) {
  Server *server = user_data;
  (void)decision;
  CHECK(client == 7 && request->kind == MODSTACK_REQUEST_KIND_GAME && request->payload_length == 1);
  CHECK(modstack_world_free(server->world) == MODSTACK_STATUS_IN_CALLBACK);
  CHECK(modstack_authority_free(server->authority) == MODSTACK_STATUS_IN_CALLBACK);
  CHECK(modstack_authority_advance(server->authority, server->world, modstack_num_from_int(1)) == MODSTACK_STATUS_IN_CALLBACK);
  if (request->payload[0] == 0) {
    OK(modstack_callback_fail("no health"));
    // The failure is not that of the calls that follow it.
    OK(modstack_world_add_base(server->world, request->entity, server->health, NUM(0)));
    return 0;
  }
  OK(modstack_world_set_base(server->world, request->entity, server->health, modstack_num_from_int(request->payload[0])));
  return 0;
}

static void play(Server *server, ModstackReplica *replica) {
  ModstackNum step = {20000};
  ModstackPacket packet;
  for (int tick = 0; tick < 30; tick++) {
    OK(modstack_replica_advance(replica, step));
    OK(modstack_replica_send(replica, 20000));
    while (modstack_replica_next_packet(replica, &packet) == MODSTACK_STATUS_OK && packet.length > 0)
      OK(modstack_authority_receive(server->authority, 7, packet.bytes, packet.length));
    ModstackStatus status = modstack_authority_advance(server->authority, server->world, step);
    if (status != MODSTACK_STATUS_OK) {
      FAILS(CALLBACK_FAILED, status);
      CHECK(strcmp(modstack_last_error(), "`decide` failed: no health") == 0);
      server->failures++;
    }
    OK(modstack_authority_send(server->authority, server->world, 20000));
    while (modstack_authority_next_packet(server->authority, &packet) == MODSTACK_STATUS_OK && packet.length > 0)
      OK(modstack_replica_receive(replica, packet.bytes, packet.length));
  }
}

int main(void) {
  ModstackRules *rules;
  ModstackReplica *replica;
  ModstackEntity hero;
  ModstackKindId any = {0};
  ModstackNum value;
  Server server = {0};
  OK(modstack_rules_parse("attributes.Health = 100", &rules));
  OK(modstack_rules_attribute(rules, "Health", &server.health));
  OK(modstack_world_new(rules, NULL, &server.world));
  CHECK(modstack_authority_new(server.world, NULL, &server.authority) == MODSTACK_STATUS_INVALID);
  OK(modstack_world_free(server.world));

  ModstackAuthorityOptions options = modstack_authority_options();
  options.decide = decide;
  options.user_data = &server;
  OK(modstack_world_new_tracking_changes(rules, NULL, &server.world));
  OK(modstack_world_spawn(server.world, any, NULL, 0, &hero));
  OK(modstack_authority_new(server.world, &options, &server.authority));
  CHECK(modstack_authority_set_controlled(server.authority, server.world, 7, hero, true) == MODSTACK_STATUS_UNKNOWN_CLIENT);
  OK(modstack_authority_connect(server.authority, 7));
  OK(modstack_authority_set_controlled(server.authority, server.world, 7, hero, true));
  OK(modstack_replica_new(rules, &replica));
  CHECK(modstack_replica_value(replica, hero, server.health, &value) == MODSTACK_STATUS_NOT_TOLD);
  play(&server, replica);

  uint8_t payload[65] = {33};
  ModstackRequest request = modstack_request(MODSTACK_REQUEST_KIND_GAME, hero);
  request.payload = payload;
  request.payload_length = sizeof payload;
  CHECK(modstack_replica_submit(replica, &request, NULL) == MODSTACK_STATUS_CAPACITY);
  request.payload_length = 1;
  OK(modstack_replica_submit(replica, &request, NULL));
  request.kind = 99;
  CHECK(modstack_replica_submit(replica, &request, NULL) == MODSTACK_STATUS_INVALID);
  CHECK(modstack_replica_submit(NULL, &request, NULL) == MODSTACK_STATUS_NULL_POINTER);
  play(&server, replica);
  OK(modstack_replica_value(replica, hero, server.health, &value));
  CHECK(value.millionths == 33000000 && server.failures == 0);

  payload[0] = 0;
  request.kind = MODSTACK_REQUEST_KIND_GAME;
  OK(modstack_replica_submit(replica, &request, NULL));
  play(&server, replica);
  ModstackReplicaEvent event;
  do {
    OK(modstack_replica_next_event(replica, &event));
    CHECK(event.kind != MODSTACK_REPLICA_EVENT_KIND_NONE);
  } while (event.refusal != MODSTACK_STATUS_VETOED);
  CHECK(event.veto == UINT32_MAX && server.failures == 1);

  OK(modstack_replica_free(replica));
  OK(modstack_authority_free(server.authority));
  OK(modstack_world_free(server.world));
  OK(modstack_rules_free(rules));
  return 0;
}
