// The parser's memory comes from an arena that lasts for one parse, on one thread. That spares a
// call of malloc for each node, and the walk that would free a tree node by node.

// arena_install makes tree-sitter use the arena. It must be called before any parser is made.
void arena_install(void);

// arena_clear frees all that this thread has allocated.
void arena_clear(void);
