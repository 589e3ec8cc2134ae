// The parser's memory comes from an arena that lasts for one parse, on one thread. That spares a
// call of malloc for each node, and the walk that would free a tree node by node.

#include <stddef.h>

// arena_install makes tree-sitter use the arena. It must be called before any parser is made.
void arena_install(void);

// arena_size returns how many bytes this thread holds.
size_t arena_size(void);

// arena_clear frees all that this thread has allocated.
void arena_clear(void);
