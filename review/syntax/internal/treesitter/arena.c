#include "arena.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *, void *, void *, void *);

// Small sizes are rounded up to a step, and the others to a power of two.
enum { STEP = 16, SMALL_CLASSES = 32, CLASSES = SMALL_CLASSES + 48, CHUNK = 64 << 10 };

typedef struct Link { struct Link *next; } Link;

// Each block follows a word that holds its class.
static _Thread_local struct {
  Link *chunks, *freed[CLASSES];
  char *next;
  size_t left, size;
} arena;

static size_t size_of(size_t class) {
  return class <= SMALL_CLASSES ? class * STEP : (size_t)(SMALL_CLASSES * STEP) << (class - SMALL_CLASSES);
}

static char *add_chunk(size_t size) {
  Link *chunk = malloc(sizeof(Link) + size);
  if (!chunk) {
    // tree-sitter cannot go on without memory, and does the same.
    fputs("vetdiff: the parser ran out of memory\n", stderr);
    abort();
  }
  chunk->next = arena.chunks;
  arena.chunks = chunk;
  arena.size += size;
  return (char *)(chunk + 1);
}

static void *arena_malloc(size_t wanted) {
  size_t class = wanted < SMALL_CLASSES * STEP ? wanted / STEP + 1 : SMALL_CLASSES;
  while (size_of(class) < wanted) class++;
  Link *reused = arena.freed[class];
  if (reused) {
    arena.freed[class] = reused->next;
    return reused;
  }
  size_t size = sizeof(size_t) + size_of(class), *header;
  if (size > CHUNK / 8) {
    header = (size_t *)add_chunk(size);
  } else {
    if (size > arena.left) arena.next = add_chunk(arena.left = CHUNK);
    header = (size_t *)arena.next;
    arena.next += size;
    arena.left -= size;
  }
  *header = class;
  return header + 1;
}

static void arena_free(void *block) {
  if (!block) return;
  Link **freed = &arena.freed[((size_t *)block)[-1]];
  ((Link *)block)->next = *freed;
  *freed = block;
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *block, size_t wanted) {
  if (!block) return arena_malloc(wanted);
  size_t size = size_of(((size_t *)block)[-1]);
  if (wanted <= size) return block;
  void *larger = memcpy(arena_malloc(wanted), block, size);
  arena_free(block);
  return larger;
}

void arena_install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

size_t arena_size(void) { return arena.size; }

void arena_clear(void) {
  for (Link *chunk = arena.chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  memset(&arena, 0, sizeof arena);
}
