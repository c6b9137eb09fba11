// Checks that stop the program and say where. Unlike `assert`, no build flag turns them off.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "modstack.h"

#define CHECK(condition)                                                                            \
  do {                                                                                              \
    if (!(condition)) {                                                                             \
      fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, modstack_last_error()); \
      exit(1);                                                                                      \
    }                                                                                               \
  } while (0)
#define FAILS(status, call) CHECK((call) == MODSTACK_STATUS_##status)
#define OK(call) FAILS(OK, call)
#define NUM(whole) modstack_num_from_int(whole)
#define IS(number, whole) CHECK((number).millionths == NUM(whole).millionths)
