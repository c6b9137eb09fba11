// A game that attaches the studio, and a page that gives it one command.
#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

int main(void) {
  ModstackRules *rules;
  ModstackWorld *world;
  ModstackStudio *studio;
  ModstackAttributeId gold;
  ModstackNum value;
  uint16_t port;
  OK(modstack_rules_parse("attributes = { Gold = 0 }", &rules));
  OK(modstack_rules_attribute(rules, "Gold", &gold));
  OK(modstack_world_new(rules, NULL, &world));
  OK(modstack_studio_attach(0, true, &studio, &port));
  FAILS(NULL_POINTER, modstack_studio_answer(NULL, world));

  const char *body = "{\"command\": \"set global.Gold 7\"}";
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct pollfd page = {.fd = socket(AF_INET, SOCK_STREAM, 0), .events = POLLIN};
  CHECK(connect(page.fd, (struct sockaddr *)&address, sizeof address) == 0);
  dprintf(page.fd, "POST /api/command HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nContent-Length: %zu\r\n\r\n%s", port, strlen(body), body);
  while (poll(&page, 1, 10) == 0) OK(modstack_studio_answer(studio, world));
  close(page.fd);

  OK(modstack_world_value(world, modstack_global_entity(), gold, &value));
  IS(value, 7);
  OK(modstack_studio_free(studio));
  OK(modstack_world_free(world));
  OK(modstack_rules_free(rules));
  return 0;
}
